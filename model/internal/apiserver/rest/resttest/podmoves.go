package resttest

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
)

// This file has the requests of a scheduler, a kubelet and a drain.

var (
	bindingMoves  = slices.Concat(usualMoves, times(3, (*player).createValid), times(8, (*player).bind))
	resizeMoves   = slices.Concat(usualMoves, times(3, (*player).createValid), times(8, (*player).resize))
	evictionMoves = slices.Concat(
		times(4, (*player).createValid), times(6, (*player).report), times(6, (*player).evict), times(2, (*player).get), times(3, (*player).forceDelete),
		times(3, (*player).applyBudget), times(6, (*player).reportBudget), times(3, (*player).getBudget),
	)
)

func (p *player) createValid(e *exchange, name, head string) {
	e.verb, e.method, e.path = "create", http.MethodPost, strings.TrimSuffix(e.path, "/"+name)
	e.body = p.merged(head, p.manifests[0])
}

func (p *player) bind(e *exchange, name, head string) {
	e.verb, e.method, e.path = "bind", http.MethodPost, e.path+"/binding"
	known := p.remembered(name, head)
	e.body = p.merged(fmt.Sprintf(`{"apiVersion":"v1","kind":"Binding","metadata":{"name":%q},"target":{"kind":"Node","name":"n1"}}`, name), pick(p,
		`{}`, `{}`, `{"target":{"name":"n2"},"metadata":{"annotations":{"bound":"yes"}}}`,
		fmt.Sprintf(`{"metadata":{"uid":%q}}`, known.GetUID()), fmt.Sprintf(`{"metadata":{"resourceVersion":%q}}`, known.GetResourceVersion()),
		pick(p, `{"metadata":{"uid":"other"}}`, `{"metadata":{"name":"other"}}`, `{"target":{"name":""}}`, `{"target":{"kind":"Pod"}}`),
	))
}

func (p *player) resize(e *exchange, _, _ string) {
	e.verb, e.method, e.path, e.mediaType = "resize", http.MethodPatch, e.path+"/resize", string(types.StrategicMergePatchType)
	e.body = fmt.Appendf(nil, `{"spec":{"containers":[{"name":"web",%s}]}}`, pick(p,
		`"resources":{"requests":{"cpu":"200m"}}`, `"resources":{"requests":{"cpu":"300m"}}`, `"resources":{"requests":{"cpu":"-1"}}`, `"image":"web:9"`,
	))
}

func (p *player) report(e *exchange, _, _ string) {
	e.verb, e.method, e.path, e.mediaType = "strategic patch status", http.MethodPatch, e.path+"/status", string(types.StrategicMergePatchType)
	e.body = fmt.Appendf(nil, `{"status":{"phase":"Running","conditions":[{"type":"Ready","status":%q}]}}`, pick(p, "True", "True", "False"))
}

func (p *player) forceDelete(e *exchange, _, _ string) {
	e.verb, e.method, e.body = "delete", http.MethodDelete, []byte(`{"gracePeriodSeconds":0}`)
}

// evict mostly makes sure first that there is a running pod, and a budget with a status.
func (p *player) evict(e *exchange, name, head string) {
	if !p.oneIn(4) {
		for _, setUp := range []move{(*player).forceDelete, (*player).createValid, (*player).report, (*player).applyBudget, (*player).reportBudget} {
			before := exchange{path: e.path, query: url.Values{}}
			setUp(p, &before, name, head)
			p.send(before)
		}
	}
	e.verb, e.method, e.path = "evict", http.MethodPost, e.path+"/eviction"
	e.body = fmt.Appendf(nil, `{"apiVersion":"policy/v1","kind":"Eviction","metadata":{"name":%q},"deleteOptions":%s}`, name, pick(p,
		`null`, `{}`, `{"gracePeriodSeconds":0}`, `{"gracePeriodSeconds":5}`, `{"dryRun":["All"]}`,
		fmt.Sprintf(`{"preconditions":{"resourceVersion":%q}}`, cmp.Or(p.remembered(name, head).GetResourceVersion(), "1")),
	))
}

// budget is the path of one of the namespace's two budgets, mostly the first.
func (p *player) budget(oneIn int) (path, name string) {
	name = "first"
	if p.oneIn(oneIn) {
		name = "second"
	}
	return "/apis/policy/v1/namespaces/" + p.namespace + "/poddisruptionbudgets/" + name, name
}

func (p *player) applyBudget(e *exchange, _, _ string) {
	path, name := p.budget(60)
	e.verb, e.method, e.path, e.mediaType = "apply", http.MethodPatch, path, string(types.ApplyYAMLPatchType)
	e.query.Set("fieldManager", "one")
	e.body = fmt.Appendf(nil, `{"apiVersion":"policy/v1","kind":"PodDisruptionBudget","metadata":{"name":%q},"spec":{"minAvailable":1,%s}}`, name, pick(p,
		webSelector, webSelector, webSelector, webSelector+`,"unhealthyPodEvictionPolicy":"AlwaysAllow"`, `"selector":{"matchLabels":{"app":"other"}}`,
	))
}

func (p *player) reportBudget(e *exchange, _, _ string) {
	path, _ := p.budget(20)
	e.verb, e.method, e.path, e.mediaType = "merge patch status", http.MethodPatch, path+"/status", string(types.MergePatchType)
	e.body = fmt.Appendf(nil, `{"status":{"observedGeneration":%d,"disruptionsAllowed":%d,"currentHealthy":%d,"desiredHealthy":1}}`,
		pick(p, 99, 99, 99, 0), pick(p, 0, 1, 1, 2), pick(p, 0, 1, 2))
}

func (p *player) getBudget(e *exchange, _, _ string) {
	e.verb, e.method = "get", http.MethodGet
	e.path, _ = p.budget(20)
}
