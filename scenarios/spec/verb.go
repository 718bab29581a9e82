package spec

import (
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// verbForm is how a step with one verb is written.
type verbForm struct {
	verb Verb
	help string
	// read takes the verb's own value, and reports whether the step can be read on.
	read func(*reader, *yaml.Node, *stepForm) bool
	// targets is what a fault's pattern may name; it is zero if the verb takes objects.
	targets    targetClass
	parameters table[stepForm]
}

var (
	forField   = bind("for", "How long it lasts", durationValue, func(s *stepForm) *time.Duration { return &s.lasts })
	countField = bind("count", "How many", ordinalValue, func(s *stepForm) *int { return &s.count })
	lasting    = table[stepForm]{forField.needed()}
	picking    = table[stepForm]{
		bind("of", "The workload whose pods are picked", refValue, func(s *stepForm) *Ref { return &s.of }),
		countField,
		bind("pick", "Which of its pods", keywordValue("pick", pickOldest, pickNewest), func(s *stepForm) *string { return &s.pick }),
	}
	deleteFields = slices.Concat(picking, table[stepForm]{
		bind("force", "Skips the grace period", boolValue, func(s *stepForm) *bool { return &s.force }),
		bind("cascade", "What happens to dependents", keywordValue("cascade", Background, Foreground, Orphan),
			func(s *stepForm) *Cascade { return &s.cascade }),
	})
	failFields = table[stepForm]{
		bind("verb", "The kind of request", keywordValue("request verb",
			RequestGet, RequestList, RequestWatch, RequestCreate, RequestUpdate, RequestPatch, RequestDelete),
			func(s *stepForm) *RequestVerb { return &s.request }),
		bind("resource", "The resource that is asked for", codec[Resource]{typed("string"), readResource, func(r Resource) string { return flowText(string(r)) }},
			func(s *stepForm) *Resource { return &s.resource }),
		countField,
		bind("applied", "Lets the requests take effect all the same", boolValue, func(s *stepForm) *bool { return &s.applied }),
	}
)

var verbForms = []verbForm{
	{VerbCreate, "Creates an object", readCreated, 0, nil},
	{VerbSet, "Changes fields of an object", readObjectRef, 0, picking},
	{VerbDelete, "Deletes an object, as kubectl does", readObjectRef, 0, deleteFields},
	{VerbRollback, "Returns a Deployment to an earlier revision", refTo(KindDeployment), 0, table[stepForm]{
		bind("revision", "The revision; 0 is the previous one", countValue, func(s *stepForm) *int { return &s.revision }),
	}},
	{VerbApply, "Creates or updates objects", readApplied, 0, nil},
	{VerbExpect, "Checks fields of an object's summary", refTo(summarised...), 0, nil},

	{VerbRestart, "Stops a process, which loses its memory", readPattern, processTarget, table[stepForm]{forField}},
	{VerbDelay, "Holds back all that a feed brings", readPattern, feedTarget, lasting},
	{VerbDisconnect, "Breaks a feed, which must then list again", readPattern, feedTarget, lasting},
	{VerbPause, "Keeps a process, worker or feed from taking a step", readPattern, processTarget | workerTarget | feedTarget, lasting},
	{VerbOutage, "Takes the API server down", readPattern, serverTarget, lasting},
	{VerbFail, "Makes a process's next requests fail", readPattern, processTarget, failFields},
	{VerbCrash, "Makes a pod's containers exit", refTo(KindPod), 0, picking},
	{VerbDrop, "Makes a feed's next watch events vanish", readPattern, feedTarget, table[stepForm]{
		bind("event", "The type of watch event", keywordValue("watch event", Added, Updated, Deleted), func(s *stepForm) *WatchEvent { return &s.event }),
		countField,
	}},
	{VerbStale, "Serves a feed's first list from a lagging replica", readPattern, feedTarget, table[stepForm]{
		bind("by", "How far the replica is behind", durationValue, func(s *stepForm) *time.Duration { return &s.by }).needed(),
		forField.needed(),
	}},
	{VerbCorrupt, "Makes a static pod's manifest unparsable", refTo(KindPod), 0, lasting},
}

func findVerb(verb Verb) *verbForm {
	for i := range verbForms {
		if strings.EqualFold(string(verbForms[i].verb), string(verb)) {
			return &verbForms[i]
		}
	}
	return nil
}

func readPattern(r *reader, n *yaml.Node, s *stepForm) bool {
	text, ok := r.scalar(n, "the target of "+string(s.verb))
	s.pattern = Pattern(strings.TrimSpace(text))
	return ok
}

// readObjectRef reads a reference, or the bare word "pod" that goes with "of".
func readObjectRef(r *reader, n *yaml.Node, s *stepForm) bool {
	if spelling, _ := spelledKind(unalias(n).Value); spelling.kind == KindPod && s.at.get("of") != nil {
		s.ref = Ref{Kind: KindPod}
		return true
	}
	s.ref = refValue.read(r, n)
	return s.ref.Kind != ""
}

// refTo is readObjectRef for a verb that takes only some kinds.
func refTo(kinds ...Kind) func(*reader, *yaml.Node, *stepForm) bool {
	return func(r *reader, n *yaml.Node, s *stepForm) bool {
		if !readObjectRef(r, n, s) {
			return false
		}
		fits := slices.Contains(kinds, s.ref.Kind)
		if !fits {
			r.fail(n, "%s takes a %s, not %s", s.verb, either(kinds), kindPhrase(s.ref.Kind))
		}
		return fits
	}
}

func readCreated(r *reader, n *yaml.Node, s *stepForm) bool {
	if r.isKubernetesObject(n) {
		before := len(r.found)
		if s.objects = r.readManifests(n); len(s.objects) != 1 && len(r.found) == before {
			r.fail(n, "create takes one object that can be simulated, and this gives %d; use apply", len(s.objects))
		}
		return len(s.objects) == 1
	}
	if s.ref = refValue.read(r, n); s.ref.Kind != "" && !s.ref.Kind.modelled() {
		r.fail(n, "to create %s, give its manifest in place of its name, or use apply", kindPhrase(s.ref.Kind))
	}
	return s.ref.Kind.modelled()
}

func readApplied(r *reader, n *yaml.Node, s *stepForm) bool {
	if !isMapping(n) || r.isKubernetesObject(n) {
		s.path, s.objects = unalias(n).Value, r.readManifests(n)
		return true
	}
	var given inventory
	m, _ := r.keywords(n, "")
	inventoryFields.read(r, m, "apply", &given)
	s.objects = given.objects
	return true
}

func readResource(r *reader, n *yaml.Node) Resource {
	text, ok := r.scalar(n, "a resource such as pods")
	if !ok || len(r.processes) > 0 {
		return spelledResource(text)
	}
	if spelling, ok := spelledKind(text); ok {
		return spelling.resource
	}
	resource, err := parseKeyword("resource", text, []Resource{Pods, ReplicationControllers, ReplicaSets, Deployments, Services, Nodes, LoadBalancers})
	r.check(n, err)
	return resource
}

// readParameters reads what a step holds besides its timing and its verb.
func (v *verbForm) readParameters(r *reader, m record, s *stepForm) {
	what := string(v.verb)
	if v.verb == VerbCreate || v.verb == VerbSet || v.verb == VerbExpect {
		what += " of " + kindPhrase(s.ref.Kind)
	}
	switch {
	case v.verb == VerbCreate && s.objects == nil:
		form := blankObject
		form.kind, form.namespace, form.name = s.ref.Kind, s.ref.Namespace, s.ref.Name
		objectFields[form.kind].read(r, m, what, &form)
		if s.ref.Namespace != DefaultNamespace && form.namespace != s.ref.Namespace {
			r.fail(m.at("namespace"), "the namespace is given twice")
		}
		s.objects = r.build(form, m)
	case v.verb == VerbSet:
		r.readChanges(m, what, s)
	case v.verb == VerbExpect:
		before := len(r.found)
		if wantFields[s.ref.Kind].read(r, m, what, &s.wants); len(s.wants) == 0 && len(r.found) == before {
			r.fail(m.node, "%s needs a field to check: %s", what, either(wantFields[s.ref.Kind].names()))
		}
	default:
		v.parameters.read(r, m, what, s)
	}
	if v.parameters.find("of") != nil && s.ref.Kind.modelled() {
		r.checkPicking(m, s)
	}
}

func (r *reader) checkPicking(m record, s *stepForm) {
	switch {
	case m.get("of") == nil:
		for _, name := range []string{"count", "pick"} {
			if n := m.get(name); n != nil {
				r.fail(n, "%q goes with \"of\", as in {%s: pod, of: rs/web}", name, s.verb)
			}
		}
	case s.ref.Name != "":
		r.fail(m.at("of"), "\"of\" goes with the bare word pod, as in {%s: pod, of: rs/web}", s.verb)
	case s.of.Kind != "" && !s.of.Kind.workload():
		r.fail(m.at("of"), `"of" takes an rc, an rs or a deployment, not %s`, kindPhrase(s.of.Kind))
	}
}
