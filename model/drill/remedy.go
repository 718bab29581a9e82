package drill

import (
	"context"
	"fmt"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"sigs.k8s.io/yaml"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/search/kind"
	"example.com/simrun/scenarios/spec"
)

// remedy is some changes, made together. It is empty if none is known to help.
type remedy []change

// findRemedies gives each failing case the fewest changes with which it passes by itself on
// the models. It keeps those that then pass in the whole cluster, on the chosen engine.
func (d *driller) findRemedies(ctx context.Context, site *site, drill *drill, cases []*drillCase) error {
	failing := slices.DeleteFunc(slices.Clone(cases), func(c *drillCase) bool { return c.worst.err != nil || !c.worst.fails(drill) })
	err := d.each(ctx, len(failing), func(i int) { failing[i].remedy = d.search(ctx, site.Scenario, drill, failing[i]) })
	if err != nil {
		return err
	}
	failing = slices.DeleteFunc(failing, func(c *drillCase) bool { return len(c.remedy) == 0 })
	mended, retried := site.Scenario, make([]*drillCase, len(failing))
	for i, c := range failing {
		retried[i] = &drillCase{}
		mended, retried[i].subject = c.remedy.apply(mended, c.subject)
	}
	// A drain that another workload blocks must be made again without that one's budget.
	if drill.name == Drain && len(failing) > 0 {
		for _, c := range cases {
			if !slices.Contains(failing, c) {
				retried = append(retried, &drillCase{subject: c.subject})
			}
		}
	}
	err = d.measure(ctx, mended, drill, retried)
	for i, c := range failing {
		if o := retried[i].worst; o.err != nil || o.fails(drill) {
			c.remedy = nil
		}
	}
	return err
}

func (d *driller) search(ctx context.Context, whole *spec.Scenario, drill *drill, c *drillCase) remedy {
	s, alone := c.subject, c.alone(whole)
	for _, r := range subsets(changes(drill, s, c.worst, d.settings.ProxyLag.Max)) {
		mended, changed := r.apply(alone, s)
		fails := func(j *job) bool {
			d.do(ctx, cluster.Models{}, drill, j)
			return j.outcomes[0].err != nil || j.outcomes[0].fails(drill)
		}
		if !slices.ContainsFunc(d.jobs(mended, drill, []*drillCase{{subject: changed}}), fails) {
			return r
		}
	}
	return nil
}

// subsets lists every choice of one or more changes that has those which are needed, the
// smallest first.
func subsets(all []change) []remedy {
	remedies := []remedy{nil}
	for _, c := range all {
		var with []remedy
		for _, r := range remedies {
			with = append(with, append(slices.Clip(r), c))
		}
		if c.needed {
			remedies = nil
		}
		remedies = append(remedies, with...)
	}
	slices.SortStableFunc(remedies, func(a, b remedy) int { return len(a) - len(b) })
	return slices.DeleteFunc(remedies, func(r remedy) bool { return len(r) == 0 })
}

// apply is a cluster with the remedy made, and the subject as it is there.
func (r remedy) apply(whole *spec.Scenario, s *subject) (*spec.Scenario, *subject) {
	mended, object := new(*whole), s.object
	mended.Objects = slices.Clone(whole.Objects)
	for _, c := range r {
		if c.budget == nil {
			object = c.edit(object)
			continue
		}
		mended.Objects = slices.DeleteFunc(mended.Objects, func(o spec.Object) bool { return o.Ref().Kind == spec.KindPodDisruptionBudget && s.has(o.Ref()) })
		mended.Objects = append(mended.Objects, *c.budget)
	}
	// The real engine is given the manifest. Any workload's lists merge as a Deployment's do.
	object = kind.Edited(object, func(w *spec.Workload) {
		if w.Manifest != nil {
			w.Manifest, _ = strategicpatch.StrategicMergePatch(w.Manifest, r.patch(), appsv1.Deployment{}) // both are known to be sound
		}
	})
	mended.Objects[slices.IndexFunc(mended.Objects, func(o spec.Object) bool { return o.Ref() == object.Ref() })] = object
	changed := newSubject(mended, object)
	changed.replicas, changed.serving = max(s.replicas, changed.Replicas), s.serving
	return mended, changed
}

// patch is the JSON of all the changes to the workload itself.
func (r remedy) patch() []byte {
	merged := []byte("{}")
	for _, c := range r {
		if c.patch != "" {
			merged, _ = jsonpatch.MergeMergePatches(merged, []byte(c.patch)) // both are known to be sound
		}
	}
	return merged
}

func (r remedy) advice() string {
	parts := make([]string, len(r))
	for i, c := range r {
		parts[i] = c.advice
	}
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + ", and " + parts[last]
	}
	return strings.Join(parts, "")
}

const budgetManifest = `{"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": %s, "namespace": %s},
	"spec": {"maxUnavailable": 1, "selector": %s}}`

// yaml is a patch of the workload, then any budget in full.
func (r remedy) yaml(s *subject) string {
	var documents []string
	add := func(comment string, document []byte) {
		text, _ := yaml.JSONToYAML(document) // it is known to be sound
		documents = append(documents, "# "+comment+"\n"+string(text))
	}
	if slices.ContainsFunc(r, func(c change) bool { return c.patch != "" }) {
		add("merge into "+s.name, r.patch())
	}
	for _, c := range r {
		if b := c.budget; b != nil {
			add("the only budget of "+s.name, fmt.Appendf(nil, budgetManifest, asJSON(b.Name), asJSON(b.Namespace), asJSON(selectorOf(b.Selector))))
		}
	}
	return strings.Join(documents, "---\n")
}
