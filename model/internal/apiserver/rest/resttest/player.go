package resttest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientrest "k8s.io/client-go/rest"
)

// player plays one seed's random requests on one server. Two players with the
// same seed make the same choices for as long as their replies agree.
type player struct {
	t    testing.TB
	http *http.Client
	host string
	subject
	namespace string
	random    *rand.Rand
	// seen holds, by name, the versions of objects that replies have shown.
	seen map[string][][]byte
}

// exchange is a request and its reply.
type exchange struct {
	// verb groups requests for counting.
	verb                    string
	method, path, mediaType string
	accept                  string
	query                   url.Values
	body                    []byte

	code       int
	reply      []byte
	retryAfter string
}

func (e exchange) String() string {
	return fmt.Sprintf("%s %s?%s %s %s -> %d", e.method, e.path, e.query.Encode(), e.mediaType, e.body, e.code)
}

func newPlayer(t testing.TB, config *clientrest.Config, subjects Subjects, seed int) *player {
	client, err := clientrest.HTTPClientFor(config)
	if err != nil {
		t.Fatal(err)
	}
	return &player{
		t: t, http: client, host: strings.TrimSuffix(config.Host, "/"), subject: subjects[seed%len(subjects)], namespace: fmt.Sprint("seed-", seed),
		random: rand.New(rand.NewPCG(uint64(seed), 0)), seen: map[string][][]byte{},
	}
}

// Replies plays one seed's requests.
func Replies(t testing.TB, config *clientrest.Config, subjects Subjects, seed int) (all []string) {
	for e := range newPlayer(t, config, subjects, seed).play {
		all = append(all, fmt.Sprintf("%s %s: %s", e.method, e.path, e.reply))
	}
	return all
}

func pick[T any](p *player, choices ...T) T { return choices[p.random.IntN(len(choices))] }

func (p *player) oneIn(n int) bool { return p.random.IntN(n) == 0 }

func (p *player) collection(prefix string) string {
	if p.clusterWide {
		return prefix + "/" + p.plural
	}
	return prefix + "/namespaces/" + p.namespace + "/" + p.plural
}

func (p *player) open(e exchange) *http.Response {
	in, err := http.NewRequestWithContext(p.t.Context(), e.method, p.host+e.path+"?"+e.query.Encode(), bytes.NewReader(e.body))
	if err != nil {
		p.t.Fatal(err)
	}
	in.Header.Set("Content-Type", cmp.Or(e.mediaType, "application/json"))
	in.Header.Set("Accept", cmp.Or(e.accept, "application/json"))
	in.Header.Set("User-Agent", "player/1")
	out, err := p.http.Do(in)
	if err != nil {
		p.t.Fatal(err)
	}
	return out
}

func (p *player) send(e exchange) exchange {
	out := p.open(e)
	defer func() { _ = out.Body.Close() }()
	var err error
	e.reply, err = io.ReadAll(out.Body)
	if err != nil {
		p.t.Fatal(err)
	}
	e.code, e.retryAfter = out.StatusCode, out.Header.Get("Retry-After")
	if doc := Parse(e.reply); doc.GetKind() == p.kind && !e.query.Has("dryRun") && e.method != http.MethodDelete {
		p.seen[doc.GetName()] = append(p.seen[doc.GetName()], e.reply)
	}
	return e
}

// move makes up a request about the object of a name. head is its JSON with nothing else.
type move func(p *player, e *exchange, name, head string)

// usualMoves repeats a move to make it likelier.
var usualMoves = slices.Concat(
	times(3, (*player).create), times(1, (*player).get), times(1, (*player).list), times(3, (*player).update), times(4, (*player).patch),
	times(1, (*player).jsonPatch), times(3, (*player).apply), times(1, (*player).scale), times(2, (*player).delete),
)

func times(n int, m move) []move { return slices.Repeat([]move{m}, n) }

// step sends one random request.
func (p *player) step() exchange {
	name, prefix := pick(p, "a", "a", "b"), pick(p, p.prefixes...)
	e := exchange{path: p.collection(prefix) + "/" + name, query: url.Values{}}
	head := fmt.Sprintf(`{"apiVersion":%q,"kind":%q,"metadata":{"name":%q}}`, apiVersionOf(prefix), p.kind, name)
	moves := p.moves
	if moves == nil {
		moves = usualMoves
	}
	pick(p, moves...)(p, &e, name, head)
	if e.method != http.MethodGet && e.method != http.MethodDelete && p.oneIn(12) {
		e.query.Set("dryRun", "All")
	}
	// The real server would create a Service here, and one with no address.
	if parent, ok := strings.CutSuffix(e.path, "/status"); ok && p.kind == "Service" {
		if got := p.send(exchange{verb: "get", method: http.MethodGet, path: parent}); got.code == http.StatusNotFound {
			return got
		}
	}
	return p.send(e)
}

func apiVersionOf(prefix string) string { return strings.SplitN(prefix, "/", 3)[2] }

func (p *player) merged(base string, patches ...string) []byte {
	data := []byte(base)
	for _, patch := range patches {
		var err error
		data, err = jsonpatch.MergePatch(data, []byte(patch))
		if err != nil {
			p.t.Fatal(err)
		}
	}
	return data
}

// edit chooses a change, and whether it goes to the status subresource.
func (p *player) edit(e *exchange) string {
	edit := pick(p, pick(p, p.edits, p.edits, p.edits, metadataEdits, metadataEdits, metadataEdits, systemEdits)...)
	status := len(p.statuses) > 0 && p.oneIn(4)
	if status {
		edit = pick(p, p.statuses...)
	}
	if status != p.oneIn(8) {
		e.verb, e.path = e.verb+" status", e.path+"/status"
	}
	return edit
}

// remembered is a version of an object that this player has read, mostly the last.
func (p *player) remembered(name, head string) *document {
	back, versions := pick(p, 1, 1, 1, 1, 1, 2, 4), p.seen[name]
	if len(versions) == 0 {
		return Parse(p.merged(head, p.manifests[0]))
	}
	doc := Parse(versions[max(0, len(versions)-back)])
	doc.SetAPIVersion(Parse([]byte(head)).GetAPIVersion())
	return doc
}

func (p *player) create(e *exchange, name, head string) {
	const nameless = `{"metadata":{"name":null}}`
	e.verb, e.method, e.path = "create", http.MethodPost, strings.TrimSuffix(e.path, "/"+name)
	naming := pick(p, `{}`, `{}`, `{}`, `{}`, `{}`, `{"metadata":{"name":null,"generateName":"z-"}}`, pick(p, systemEdits...),
		pick(p, nameless, `{"metadata":{"name":"Not_Valid"}}`, `{"metadata":{"resourceVersion":"1"}}`))
	if p.kind == "Service" && naming == nameless {
		naming = `{}` // The real server tries every address in its range, and times out.
	}
	e.body = p.merged(head, pick(p, p.manifests...), pick(p, metadataEdits...), naming)
}

func (p *player) get(e *exchange, _, _ string) {
	e.verb, e.method = "get", http.MethodGet
	if p.oneIn(3) && !p.wholeOnly {
		e.accept = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"
	}
}

func (p *player) selectors(query url.Values) {
	query.Set("labelSelector", pick(p, "", "", "tier=front", "tier", "tier notin (back)"))
	query.Set("fieldSelector", pick(p, append([]string{"", "", "metadata.name=a", "metadata.name!=a"}, p.fieldSelectors...)...))
}

func (p *player) list(e *exchange, name, _ string) {
	e.verb, e.method, e.path = "list", http.MethodGet, strings.TrimSuffix(e.path, "/"+name)
	p.selectors(e.query)
	if p.oneIn(4) && !p.wholeOnly {
		e.accept = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
	}
}

func (p *player) update(e *exchange, name, head string) {
	e.verb, e.method = "update", http.MethodPut
	doc := p.remembered(name, head)
	if p.oneIn(5) {
		doc.SetResourceVersion("")
		doc.SetManagedFields(nil)
	}
	e.body = p.merged(string(Encode(doc.Object)), p.edit(e))
}

func (p *player) patch(e *exchange, name, head string) {
	e.method = http.MethodPatch
	e.verb, e.mediaType = "merge patch", string(types.MergePatchType)
	if p.oneIn(3) {
		e.verb, e.mediaType = "strategic patch", string(types.StrategicMergePatchType)
	}
	edit := Parse([]byte(p.edit(e)))
	if version := p.remembered(name, head).GetResourceVersion(); p.oneIn(5) {
		edit.SetResourceVersion(version)
	}
	e.body = Encode(edit.Object)
}

func (p *player) jsonPatch(e *exchange, _, _ string) {
	e.verb, e.method, e.mediaType = "JSON patch", http.MethodPatch, string(types.JSONPatchType)
	e.body = []byte(pick(p,
		`[]`, `{}`, `[{"op":"add","path":"/metadata/labels","value":{"tier":"front"}}]`, `[{"op":"remove","path":"/metadata/finalizers/0"}]`,
		`[{"op":"test","path":"/metadata/labels/tier","value":"front"},{"op":"replace","path":"/metadata/labels/tier","value":"back"}]`,
		`[{"op":"add","path":"/metadata/finalizers/-","value":"example.com/more"}]`,
	))
}

func (p *player) apply(e *exchange, _, head string) {
	e.verb, e.method, e.mediaType = "apply", http.MethodPatch, string(types.ApplyYAMLPatchType)
	e.query.Set("fieldManager", pick(p, "one", "one", "one", "one", "one", "two", "two", "two", "two", ""))
	e.query.Set("force", pick(p, "true", "false"))
	// The real server would store an empty map of labels, and spend a version on
	// dropping it at the next write.
	intent := Parse(p.merged(head, pick(p, p.manifests...), pick(p, metadataEdits...)))
	if len(intent.GetLabels()) == 0 {
		intent.SetLabels(nil)
	}
	e.body = Encode(intent.Object)
	if len(p.statuses) > 0 && p.oneIn(4) {
		e.verb, e.path, e.body = "apply status", e.path+"/status", p.merged(head, pick(p, p.statuses...))
	}
}

func (p *player) scale(e *exchange, name, head string) {
	e.verb, e.method, e.path = "scale", pick(p, http.MethodGet, http.MethodPut, http.MethodPatch), e.path+"/scale"
	replicas, version := pick(p, -1, 0, 2, 6), pick(p, "", p.remembered(name, head).GetResourceVersion())
	switch e.method {
	case http.MethodPut:
		e.body = fmt.Appendf(nil, `{"apiVersion":"autoscaling/v1","kind":"Scale","metadata":{"name":%q,"resourceVersion":%q},"spec":{"replicas":%d}}`, name, version, replicas)
	case http.MethodPatch:
		e.mediaType, e.body = string(types.MergePatchType), fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, replicas)
	}
}

func (p *player) delete(e *exchange, name, head string) {
	e.verb, e.method = "delete", http.MethodDelete
	known := p.remembered(name, head)
	options := Parse([]byte(pick(p,
		`{}`, `{}`, `{"propagationPolicy":"Background"}`, `{"propagationPolicy":"Background"}`, `{"propagationPolicy":"Foreground"}`,
		`{"propagationPolicy":"Orphan"}`, `{"gracePeriodSeconds":0}`, `{"gracePeriodSeconds":5}`, `{"dryRun":["All"]}`, `{"propagationPolicy":"Sideways"}`,
	)))
	switch p.random.IntN(8) {
	case 0:
		utilruntime.Must(unstructured.SetNestedField(options.Object, string(known.GetUID()), "preconditions", "uid"))
	case 1:
		utilruntime.Must(unstructured.SetNestedField(options.Object, known.GetResourceVersion(), "preconditions", "resourceVersion"))
	case 2:
		e.verb, e.path = "delete collection", strings.TrimSuffix(e.path, "/"+name)
		p.selectors(e.query)
	}
	e.body = Encode(options.Object)
}

// watch reads a watch until an event satisfies last.
func (p *player) watch(query url.Values, last func(object *document) bool) exchange {
	query.Set("watch", "true")
	e := exchange{verb: "watch", method: http.MethodGet, path: p.collection(p.prefixes[0]), query: query}
	out := p.open(e)
	defer func() { _ = out.Body.Close() }()
	var events []json.RawMessage
	for decoder := json.NewDecoder(out.Body); ; {
		var raw json.RawMessage
		err := decoder.Decode(&raw)
		if err != nil {
			p.t.Fatalf("%v: %v after %s", e, err, events)
		}
		events = append(events, raw)
		event := Parse(raw).Object
		object, _ := event["object"].(map[string]any)
		if out.StatusCode != http.StatusOK || last(&document{Object: object}) {
			e.code, e.reply = out.StatusCode, Encode(map[string]any{"events": events})
			return e
		}
	}
}

// play sends a whole sequence, then watches what it did, for as long as yield
// wants more.
func (p *player) play(yield func(exchange) bool) {
	const steps, end = 60, "end"
	collection := p.collection(p.prefixes[0])
	start := Parse(p.send(exchange{method: http.MethodGet, path: collection}).reply).GetResourceVersion()
	for range steps {
		if !yield(p.step()) {
			return
		}
	}
	head := fmt.Sprintf(`{"apiVersion":%q,"kind":%q,"metadata":{"name":%q,"labels":{"tier":"front"}}}`, apiVersionOf(p.prefixes[0]), p.kind, end)
	if !yield(p.send(exchange{verb: "create", method: http.MethodPost, path: collection, body: p.merged(head, p.manifests[0])})) {
		return
	}
	for _, query := range []url.Values{{}, {"labelSelector": {"tier=front"}}, {"fieldSelector": {"metadata.name!=b"}}} {
		query.Set("resourceVersion", start)
		if !yield(p.watch(query, func(object *document) bool { return object.GetName() == end })) {
			return
		}
	}
	left := len(Parse(p.send(exchange{method: http.MethodGet, path: collection}).reply).Object["items"].([]any))
	yield(p.watch(url.Values{"resourceVersion": {"0"}}, func(*document) bool { left--; return left == 0 }))
}
