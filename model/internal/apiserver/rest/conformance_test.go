//go:build conformance

package rest

import (
	"flag"
	"fmt"
	"iter"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/client-go/discovery"
	clientrest "k8s.io/client-go/rest"

	"example.com/simrun/model/internal/realcp"
)

var (
	firstSeed = flag.Int("first-seed", 0, "the seed of the first request sequence")
	sequences = flag.Int("sequences", 300, "how many request sequences to compare")
)

// Each seed's requests go to both servers in turn, until two replies differ.
func TestConformanceRequestSequences(t *testing.T) {
	cp := realcp.Start(t, testCRDs)
	realClient, err := clientrest.HTTPClientFor(cp.Config)
	if err != nil {
		t.Fatal(err)
	}
	byVerb, byCode, total := map[string]int{}, map[int]int{}, 0
	for seed := *firstSeed; seed < *firstSeed+*sequences; seed++ {
		t.Run(fmt.Sprint(subjects[seed%len(subjects)].plural, "-", seed), func(t *testing.T) {
			oracle := newPlayer(t, realClient, cp.Config.Host, seed)
			oracle.send(exchange{method: http.MethodPost, path: "/api/v1/namespaces", body: fmt.Appendf(nil, `{"metadata":{"name":%q}}`, oracle.namespace)})
			for e := range compare(t, oracle, newPlayer(t, &http.Client{Transport: newFixture(t)}, "http://simulated.invalid", seed)) {
				byVerb[e.verb]++
				byCode[e.code]++
				total++
			}
		})
	}
	t.Logf("%d equal replies\nby verb: %v\nby code: %v", total, byVerb, byCode)
}

// compare yields the exchanges on which two players' servers agree.
func compare(t *testing.T, oracle, simulated *player) iter.Seq[exchange] {
	return func(yield func(exchange) bool) {
		next, stop := iter.Pull(simulated.play)
		defer stop()
		realView, simulatedView := newNormaliser(), newNormaliser()
		var story []string
		for want := range oracle.play {
			got, _ := next()
			story = append(story, want.String())
			if diff := cmp.Diff(realView.reply(want), simulatedView.reply(got), unshownOwners(got)); diff != "" {
				t.Fatalf("after\n%s\nthe replies differ (-real +simulated):\n%s\nreal: %s\nsimulated: %s", strings.Join(story, "\n"), diff, want.reply, got.reply)
			}
			yield(want)
		}
	}
}

// unshownOwners excuses the absence of managedFields, which the simulated server
// leaves out until an apply writes the object. When shown, they must be equal.
func unshownOwners(got exchange) cmp.Option {
	return cmp.FilterPath(func(path cmp.Path) bool {
		entry, ok := path.Last().(cmp.MapIndex)
		if !ok || entry.Key().String() != "managedFields" || (got.verb == "apply" && got.code == http.StatusCreated) {
			return false
		}
		_, simulated := entry.Values()
		return !simulated.IsValid()
	}, cmp.Ignore())
}

// normaliser replaces what a server makes up by the order in which it first
// appeared. So a needless new version, or a reused UID, is still a difference.
type normaliser struct {
	ordinals map[string]map[string]int
}

func newNormaliser() *normaliser {
	return &normaliser{ordinals: map[string]map[string]int{}}
}

func (n *normaliser) ordinal(class string, value any) string {
	if n.ordinals[class] == nil {
		n.ordinals[class] = map[string]int{}
	}
	known, text := n.ordinals[class], fmt.Sprint(value)
	if known[text] == 0 {
		known[text] = len(known) + 1
	}
	return fmt.Sprintf("%s #%03d", class, known[text])
}

func (n *normaliser) reply(e exchange) map[string]any {
	doc := parse(e.reply)
	switch {
	case e.code >= http.StatusBadRequest:
		return map[string]any{"code": e.code, "reason": doc.Object["reason"], "name": n.failedName(e, doc)}
	case e.verb == "watch":
		return map[string]any{"code": e.code, "events": n.events(doc.Object["events"].([]any))}
	case strings.HasSuffix(doc.GetKind(), "List"):
		return map[string]any{"code": e.code, "kind": doc.GetKind(), "items": n.items(doc)}
	case e.query.Has("dryRun") && e.code == http.StatusCreated:
		// Nothing was stored, so what was made up must not use up an ordinal.
		return map[string]any{"code": e.code, "object": newNormaliser().object(doc.Object)}
	}
	return map[string]any{"code": e.code, "object": n.object(doc.Object)}
}

// failedName is the object that a NotFound or an AlreadyExists names.
func (n *normaliser) failedName(e exchange, status *document) any {
	if status.Object["reason"] == "AlreadyExists" || (e.code == http.StatusNotFound && strings.Count(e.verb, " status") == 0 && e.verb != "scale") {
		return status.Object["message"]
	}
	return nil
}

// items keeps the order of a list, but for generated names, which come last.
func (n *normaliser) items(list *document) (named []any) {
	generated := map[string]any{}
	items, _ := list.Object["items"].([]any)
	for _, item := range items {
		// The real server leaves these out of built-in items; clients ignore them.
		fields := item.(map[string]any)
		delete(fields, "kind")
		delete(fields, "apiVersion")
		if doc := (&document{Object: n.object(fields)}); doc.GetGenerateName() != "" {
			generated[doc.GetName()] = doc.Object
		} else {
			named = append(named, doc.Object)
		}
	}
	return append(named, generated)
}

// events groups a stream by object, since generated names decide the order in
// which a collection is deleted.
func (n *normaliser) events(stream []any) map[string][]any {
	byName := map[string][]any{}
	for _, item := range stream {
		event := item.(map[string]any)
		fields, _ := event["object"].(map[string]any)
		doc := &document{Object: fields}
		n.object(fields)
		byName[doc.GetName()] = append(byName[doc.GetName()], event)
	}
	return byName
}

func (n *normaliser) object(fields map[string]any) map[string]any {
	doc := &document{Object: fields}
	if details, ok := fields["details"].(map[string]any); ok {
		details["uid"] = n.ordinal("uid", details["uid"])
	}
	meta, _ := fields["metadata"].(map[string]any)
	if meta["uid"] == nil {
		return fields
	}
	n.managers(meta)
	uid := n.ordinal("uid", meta["uid"])
	meta["uid"] = uid
	if version, ok := meta["resourceVersion"]; ok {
		meta["resourceVersion"] = n.ordinal("version of "+uid, version)
	}
	if prefix := doc.GetGenerateName(); prefix != "" && strings.HasPrefix(doc.GetName(), prefix) {
		meta["name"] = fmt.Sprint(prefix, len(doc.GetName()), " ", uid)
	}
	maskAllocated(fields)
	return fields
}

// managers indexes managed fields by who and how, in place of their times.
func (n *normaliser) managers(meta map[string]any) {
	entries, ok := meta["managedFields"].([]any)
	if !ok {
		return
	}
	owners := map[string]any{}
	for _, item := range entries {
		entry := item.(map[string]any)
		owners[fmt.Sprint(entry["manager"], " ", entry["operation"], " ", entry["apiVersion"], " ", entry["subresource"])] = entry["fieldsV1"]
	}
	meta["managedFields"] = owners
}

// maskAllocated hides the values, but not the presence, of times and addresses.
func maskAllocated(value any) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			maskAllocated(item)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if slices.Contains([]string{"creationTimestamp", "deletionTimestamp", "nodePort", "clusterIP", "clusterIPs"}, name) && !strings.Contains(fmt.Sprint(v[name]), "None") {
				v[name] = "set"
			}
			maskAllocated(v[name])
		}
	}
}

// Whatever both servers serve has the same name, kind, scope and subresources.
func TestConformanceDiscovery(t *testing.T) {
	served := func(config *clientrest.Config) map[string]string {
		_, lists, err := discovery.NewDiscoveryClientForConfigOrDie(config).ServerGroupsAndResources()
		ok(t, err)
		all := map[string]string{}
		for _, list := range lists {
			for _, r := range list.APIResources {
				all[list.GroupVersion+" "+r.Name] = fmt.Sprint(r.Kind, " namespaced: ", r.Namespaced)
			}
		}
		return all
	}
	want, got := served(realcp.Start(t, testCRDs).Config), served(newFixture(t).config())
	compared := 0
	for name, description := range got {
		if want[strings.TrimSuffix(strings.TrimSuffix(name, "/status"), "/scale")] == "" {
			t.Logf("%s is newer than the real server", name)
			continue
		}
		compared++
		equal(t, name, description, want[name])
		for _, sub := range []string{"/status", "/scale"} {
			equal(t, name+sub, got[name+sub], want[name+sub])
		}
	}
	t.Logf("%d resources and subresources compared", compared)
}

// The kinds that the sequences leave out still get the real server's defaults.
func TestConformanceDefaults(t *testing.T) {
	cp := realcp.Start(t)
	realClient, err := clientrest.HTTPClientFor(cp.Config)
	ok(t, err)
	job := `{"template":{"spec":{"restartPolicy":"Never","containers":[{"name":"c","image":"c:1"}]}}}`
	claim := `{"accessModes":["ReadWriteOnce"],"resources":{"requests":{"storage":"1Gi"}}}`
	for path, fields := range map[string]string{
		"/apis/apps/v1/namespaces/default/daemonsets":   `"spec":{` + webSelector + `,` + bigTemplate + `}`,
		"/apis/apps/v1/namespaces/default/statefulsets": `"spec":{` + webSelector + `,` + webTemplate + `,"volumeClaimTemplates":[{"metadata":{"name":"d"},"spec":` + claim + `}]}`,
		"/apis/batch/v1/namespaces/default/cronjobs":    `"spec":{"schedule":"@daily","jobTemplate":{"spec":` + job + `}}`,
		"/apis/batch/v1/namespaces/default/jobs": `"spec":{"manualSelector":true,` + webSelector +
			`,"template":{"metadata":{"labels":{"app":"web"}},"spec":{"restartPolicy":"Never","containers":[{"name":"c","image":"c:1"}]}}}`,
		"/apis/coordination.k8s.io/v1/namespaces/default/leases": `"spec":{"holderIdentity":"me"}`,
		"/api/v1/namespaces/default/serviceaccounts":             `"secrets":[]`,
	} {
		e := exchange{method: http.MethodPost, path: path, body: []byte(`{"metadata":{"name":"a"},` + fields + `}`)}
		want := newPlayer(t, realClient, cp.Config.Host, 0).send(e)
		got := newPlayer(t, &http.Client{Transport: newFixture(t)}, "http://simulated.invalid", 0).send(e)
		equal(t, path, want.code, http.StatusCreated)
		if diff := cmp.Diff(newNormaliser().reply(want), newNormaliser().reply(got), unshownOwners(got)); diff != "" {
			t.Errorf("%s (-real +simulated):\n%s", path, diff)
		}
	}
}
