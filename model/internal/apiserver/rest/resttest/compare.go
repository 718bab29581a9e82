package resttest

import (
	"fmt"
	"iter"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/types"
	clientrest "k8s.io/client-go/rest"
)

// Comparison sets a simulated server beside a real one.
type Comparison struct {
	Real *clientrest.Config
	// Simulated makes a server whose store is empty.
	Simulated func(testing.TB) *clientrest.Config
}

// Sequences sends each seed's requests to both servers in turn, until two replies differ.
func (c Comparison) Sequences(t *testing.T, subjects Subjects, firstSeed, count int) {
	byVerb, byCode, total := map[string]int{}, map[int]int{}, 0
	for seed := firstSeed; seed < firstSeed+count; seed++ {
		t.Run(fmt.Sprint(subjects[seed%len(subjects)].plural, "-", seed), func(t *testing.T) {
			oracle := newPlayer(t, c.Real, subjects, seed)
			oracle.makeRoom()
			for e := range compare(t, oracle, newPlayer(t, c.Simulated(t), subjects, seed)) {
				verb := e.verb
				if verb == "bind" || verb == "evict" || verb == "resize" {
					verb = fmt.Sprint(verb, " ", e.code)
				}
				byVerb[verb]++
				byCode[e.code]++
				total++
			}
		})
	}
	t.Logf("%d equal replies\nby verb: %v\nby code: %v", total, byVerb, byCode)
}

// makeRoom gives a sequence an empty collection on a server that has played others.
func (p *player) makeRoom() {
	p.send(exchange{method: http.MethodPost, path: "/api/v1/namespaces", body: fmt.Appendf(nil, `{"metadata":{"name":%q}}`, p.namespace)})
	collection := p.collection(p.prefixes[0])
	for _, item := range Parse(p.send(exchange{method: http.MethodGet, path: collection}).reply).Object["items"].([]any) {
		path := collection + "/" + (&document{Object: item.(map[string]any)}).GetName()
		p.send(exchange{method: http.MethodPatch, path: path, mediaType: string(types.MergePatchType), body: []byte(`{"metadata":{"finalizers":null}}`)})
		p.send(exchange{method: http.MethodDelete, path: path})
	}
	clear(p.seen)
}

// compare yields the exchanges on which two players' servers agree.
func compare(t *testing.T, oracle, simulated *player) iter.Seq[exchange] {
	return func(yield func(exchange) bool) {
		next, stop := iter.Pull(simulated.play)
		defer stop()
		realView, simulatedView := newNormaliser(), newNormaliser()
		var sent []string
		for want := range oracle.play {
			got, _ := next()
			sent = append(sent, want.String())
			if diff := cmp.Diff(realView.reply(want), simulatedView.reply(got), unshownOwners(got)); diff != "" {
				t.Fatalf("after\n%s\nthe replies differ (-real +simulated):\n%s\nreal: %s\nsimulated: %s", strings.Join(sent, "\n"), diff, want.reply, got.reply)
			}
			yield(want)
		}
	}
}

// unshownOwners lets managedFields be absent, since the simulated server leaves it out until
// an apply writes the object. When shown, it must be equal.
func unshownOwners(got exchange) cmp.Option {
	return cmp.FilterPath(func(path cmp.Path) bool {
		entry, ok := path.Last().(cmp.MapIndex)
		if !ok || entry.Key().String() != "managedFields" {
			return false
		}
		_, simulated := entry.Values()
		return !simulated.IsValid() && (got.verb != "apply" || got.code != http.StatusCreated)
	}, cmp.Ignore())
}

// Defaults creates objects of further kinds on both servers.
func (c Comparison) Defaults(t *testing.T) {
	job := `{"template":{"spec":{"restartPolicy":"Never","containers":[{"name":"c","image":"c:1"}]}}}`
	claim := `{"accessModes":["ReadWriteOnce"],"resources":{"requests":{"storage":"1Gi"}}}`
	objects := map[string]string{
		"/apis/apps/v1/namespaces/default/daemonsets":   `"spec":{` + webSelector + `,` + bigTemplate + `}`,
		"/apis/apps/v1/namespaces/default/statefulsets": `"spec":{` + webSelector + `,` + webTemplate + `,"volumeClaimTemplates":[{"metadata":{"name":"d"},"spec":` + claim + `}]}`,
		"/apis/batch/v1/namespaces/default/cronjobs":    `"spec":{"schedule":"@daily","jobTemplate":{"spec":` + job + `}}`,
		"/apis/batch/v1/namespaces/default/jobs": `"spec":{"manualSelector":true,` + webSelector +
			`,"template":{"metadata":{"labels":{"app":"web"}},"spec":{"restartPolicy":"Never","containers":[{"name":"c","image":"c:1"}]}}}`,
		"/apis/coordination.k8s.io/v1/namespaces/default/leases": `"spec":{"holderIdentity":"me"}`,
		"/api/v1/namespaces/default/serviceaccounts":             `"secrets":[]`,
	}
	for _, path := range slices.Sorted(maps.Keys(objects)) {
		e := exchange{method: http.MethodPost, path: path, body: []byte(`{"metadata":{"name":"a"},` + objects[path] + `}`)}
		want, got := newPlayer(t, c.Real, BuiltIn, 0).send(e), newPlayer(t, c.Simulated(t), BuiltIn, 0).send(e)
		if diff := cmp.Diff(newNormaliser().reply(want), newNormaliser().reply(got), unshownOwners(got)); diff != "" || want.code != http.StatusCreated {
			t.Errorf("%s gave %d (-real +simulated):\n%s", path, want.code, diff)
		}
	}
}
