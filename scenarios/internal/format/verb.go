package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/spec"
	"example.com/simrun/scenarios/internal/yamlfile"
)

// verbForm is how a step with one verb is written.
type verbForm struct {
	verb spec.Verb
	help string
	// read takes the verb's own value, and reports whether the step can be read on.
	read func(*reader, *yaml.Node, *stepForm) bool
	// targets is what a fault's pattern may name; it is zero if the verb takes objects.
	targets    targetClass
	parameters codec.Table[stepForm]
	// mayBeField says that beside set or create the word is a field's name, as a StatefulSet's
	// partition is. It holds for every verb since the first release, in whose files any of
	// them could be a field of a custom resource.
	mayBeField bool
	// check, if not nil, judges a step against the whole file, once its names are resolved.
	check func(*resolver, *stepForm)
	meaning
}

// meaning turns a step's form into its [Action], and back.
type meaning struct {
	action  func(*stepForm) spec.Action
	flatten func(spec.Action, *stepForm)
}

// means is the meaning of a verb whose action is an A.
func means[A spec.Action](action func(*stepForm) A, flatten func(A, *stepForm)) meaning {
	return meaning{
		action:  func(s *stepForm) spec.Action { return action(s) },
		flatten: func(a spec.Action, s *stepForm) { flatten(a.(A), s) },
	}
}

// nameOf makes a parameter that names something, and so depends on the reader's options.
func nameOf[V any](key, help string, read func(*reader, *yaml.Node) V, write func(V) string, place func(*stepForm) *V) codec.Field[stepForm] {
	return codec.Field[stepForm]{
		Name: key, Help: help, Schema: codec.Typed("string"),
		Read:  func(_ *codec.Reader, n *yaml.Node, s *stepForm) { *place(s) = read(s.reader, n) },
		Write: func(s *stepForm) string { return write(*place(s)) },
	}
}

var (
	forField   = codec.Bind("for", "How long it lasts", codec.Duration, func(s *stepForm) *time.Duration { return &s.lasts })
	countField = codec.Bind("count", "How many", codec.Ordinal, func(s *stepForm) *int { return &s.count })
)

var actionForms = []verbForm{
	{
		verb: spec.VerbCreate, help: "Creates an object", read: readCreated,
		meaning: means(
			func(s *stepForm) spec.Create { return spec.Create{Object: s.objects[0].object} },
			func(a spec.Create, s *stepForm) { s.ref, s.objects = a.Object.Ref(), []declared{{object: a.Object}} }),
	},
	{
		verb: spec.VerbSet, help: "Changes fields of an object", read: readObjectRef, parameters: picking,
		meaning: means(
			func(s *stepForm) spec.Set { return spec.Set{Target: s.selection(), Changes: s.changes} },
			func(a spec.Set, s *stepForm) {
				s.selects(a.Target)
				s.changes = a.Changes
			}),
	},
	{
		verb: spec.VerbDelete, help: "Deletes an object, as kubectl does", read: readObjectRef,
		parameters: slices.Concat(picking, codec.Table[stepForm]{
			codec.Bind("force", "Skips the grace period", codec.Bool, func(s *stepForm) *bool { return &s.force }),
			codec.Bind("cascade", "What happens to dependents", codec.Keyword("cascade", spec.Background, spec.Foreground, spec.Orphan),
				func(s *stepForm) *spec.Cascade { return &s.cascade }),
		}),
		meaning: means(
			func(s *stepForm) spec.Delete {
				return spec.Delete{Target: s.selection(), Force: s.force, Cascade: s.cascade}
			},
			func(a spec.Delete, s *stepForm) {
				s.selects(a.Target)
				s.force, s.cascade = a.Force, cmp.Or(a.Cascade, spec.Background)
			}),
	},
	{
		verb: spec.VerbRollback, help: "Returns a Deployment to an earlier revision", read: refTo(spec.KindDeployment),
		parameters: codec.Table[stepForm]{
			codec.Bind("revision", "The revision; 0 is the previous one", codec.Count, func(s *stepForm) *int { return &s.revision }),
		},
		meaning: means(
			func(s *stepForm) spec.Rollback { return spec.Rollback{Deployment: s.ref, Revision: s.revision} },
			func(a spec.Rollback, s *stepForm) { s.ref, s.revision = a.Deployment, a.Revision }),
	},
	{
		verb: spec.VerbApply, help: "Creates or updates objects", read: readApplied,
		parameters: codec.Table[stepForm]{keepField}, check: (*resolver).checkKeeps,
		meaning: means(
			func(s *stepForm) spec.Apply {
				return spec.Apply{Path: s.path, Objects: lists.Map(s.objects, func(d declared) spec.Object { return d.object }), Keeps: s.kept()}
			},
			func(a spec.Apply, s *stepForm) {
				s.objects = lists.Map(a.Objects, func(o spec.Object) declared { return declared{object: o} })
				s.setKept(a.Keeps)
			}),
	},
	{
		verb: spec.VerbExpect, help: "Checks fields of an object's summary",
		read: readObjectRef,
		meaning: means(
			func(s *stepForm) spec.Expect { return spec.Expect{Object: s.ref, Wants: s.wants} },
			func(a spec.Expect, s *stepForm) { s.ref, s.wants = a.Object, a.Wants }),
	},
	{
		verb: spec.VerbAlways, help: "Checks fields of an object's summary at every moment from now on", read: readObjectRef, mayBeField: true,
		parameters: codec.Table[stepForm]{limitField("for", "How long it checks; by default, to the end")},
		meaning: means(
			func(s *stepForm) spec.Always { return spec.Always{Object: s.ref, Wants: s.wants, For: s.limit} },
			func(a spec.Always, s *stepForm) { s.ref, s.wants, s.limit = a.Object, a.Wants, a.For }),
	},
	{
		verb: spec.VerbEvict, help: "Asks the Eviction API once to remove a pod", read: refTo(spec.KindPod), parameters: picking, mayBeField: true,
		meaning: means(
			func(s *stepForm) spec.Evict { return spec.Evict{Pods: s.selection()} },
			func(a spec.Evict, s *stepForm) { s.selects(a.Pods) }),
	},
	{
		verb: spec.VerbDrain, help: "Cordons nodes and evicts their pods, as kubectl does", read: readPattern, targets: nodeTarget, mayBeField: true,
		parameters: codec.Table[stepForm]{limitField("timeout", "How long one node may take; by default, for ever")},
		meaning: means(
			func(s *stepForm) spec.Drain { return spec.Drain{Nodes: s.pattern, Timeout: s.limit} },
			func(a spec.Drain, s *stepForm) { s.pattern, s.limit = a.Nodes, a.Timeout }),
	},
}

// scaleForm is short for a set of replicas, and has no action or event of its own.
var scaleForm = verbForm{
	verb: "scale", help: "Sets a workload's replicas", mayBeField: true,
	read:       refTo(kindsWhere(func(k *kindForm) bool { return k.changes.Find("replicas") != nil })...),
	parameters: codec.Table[stepForm]{deploymentKind.changes.Find("replicas").Needed()},
	meaning:    meaning{action: func(s *stepForm) spec.Action { return spec.Set{Target: s.selection(), Changes: s.changes} }},
}

var verbForms = slices.Concat(actionForms, faultForms, []verbForm{scaleForm})

// limitField is a length of time that is unlimited when it is left out, and so cannot be zero.
func limitField(name, help string) codec.Field[stepForm] {
	value := codec.Scalar("a duration", codec.Duration.Schema, func(text string) (time.Duration, error) {
		limit, err := codec.ParseDuration(text)
		if err == nil && limit == 0 {
			err = fmt.Errorf("%q must be above zero; leave it out for no limit", name)
		}
		return limit, err
	}, codec.WriteDuration)
	return codec.Bind(name, help, value, func(s *stepForm) *time.Duration { return &s.limit })
}

func verbsOf(forms []verbForm) []spec.Verb {
	return lists.Map(forms, func(v verbForm) spec.Verb { return v.verb })
}

// Events lists every kind of event.
func Events() []spec.Event {
	return append(spec.ComponentEvents(), lists.Map(verbsOf(slices.Concat(faultForms, actionForms)), spec.Verb.Event)...)
}

func findVerb(verb spec.Verb) *verbForm {
	for i := range verbForms {
		if strings.EqualFold(string(verbForms[i].verb), string(verb)) {
			return &verbForms[i]
		}
	}
	return nil
}

func readPattern(r *reader, n *yaml.Node, s *stepForm) bool {
	text, ok := r.Scalar(n, "the target of "+string(s.verb))
	s.pattern = spec.Pattern(strings.TrimSpace(text))
	return ok
}

// readObjectRef reads a reference, or the bare word "pod" that goes with "of" or "node".
func readObjectRef(r *reader, n *yaml.Node, s *stepForm) bool {
	if spelledKind(yamlfile.Unalias(n).Value) == podKind && (s.at.Get("of") != nil || s.at.Get("node") != nil) && !s.checks() {
		s.ref = spec.Ref{Kind: spec.KindPod}
		return true
	}
	s.ref = r.readRef(n)
	return s.ref.Kind != ""
}

// refTo is readObjectRef for a verb that takes only some kinds.
func refTo(kinds ...spec.Kind) func(*reader, *yaml.Node, *stepForm) bool {
	return func(r *reader, n *yaml.Node, s *stepForm) bool {
		read := readObjectRef(r, n, s)
		if !read {
			return false
		}
		fits := slices.Contains(kinds, s.ref.Kind)
		if !fits {
			r.Fail(n, "%s takes a %s, not %s", s.verb, phrase.Either(kinds), kindPhrase(s.ref.Kind))
		}
		return fits
	}
}

func readCreated(r *reader, n *yaml.Node, s *stepForm) bool {
	if r.isKubernetesObject(n) {
		before := len(r.Found)
		s.objects = r.readManifests(n)
		if len(s.objects) != 1 && len(r.Found) == before {
			r.Fail(n, "create takes one object that can be simulated, and this gives %d; use apply", len(s.objects))
		}
		return len(s.objects) == 1
	}
	s.ref = r.readRef(n)
	if s.ref.Kind != "" && !isModelled(s.ref.Kind) {
		r.Fail(n, "to create %s, give its manifest in place of its name, or use apply", kindPhrase(s.ref.Kind))
	}
	return isModelled(s.ref.Kind)
}

func readApplied(r *reader, n *yaml.Node, s *stepForm) bool {
	if !codec.IsMapping(n) || r.isKubernetesObject(n) {
		s.path, s.objects = yamlfile.Unalias(n).Value, r.readManifests(n)
		return true
	}
	given := inventory{reader: r}
	m, _ := r.Keywords(n, "")
	inventoryFields.Read(r.Reader, m, "apply", &given)
	s.objects = given.objects
	return true
}

func (r *reader) readResource(n *yaml.Node) spec.Resource {
	text, ok := r.Scalar(n, "a resource such as pods")
	if !ok || len(r.Processes) > 0 {
		return spelledResource(text)
	}
	if kind := spelledKind(text); kind != nil {
		return kind.resource
	}
	if kind := spelledOther(text); kind != nil {
		return kind.resource
	}
	resource, err := phrase.ParseKeyword("resource", text, append(lists.Map(kindForms, func(k *kindForm) spec.Resource { return k.resource }), spec.LoadBalancers))
	r.Check(n, err)
	return resource
}

// readParameters reads what a step holds besides its timing and its verb.
func (v *verbForm) readParameters(r *reader, m codec.Record, s *stepForm) {
	what := string(v.verb)
	if v.verb == spec.VerbCreate || v.verb == spec.VerbSet || s.checks() {
		what += " of " + kindPhrase(s.ref.Kind)
	}
	switch {
	case v.verb == spec.VerbCreate && s.objects == nil:
		form := blankObject
		form.kind, form.namespace, form.name = kindFormOf(s.ref.Kind), s.ref.Namespace, s.ref.Name
		form.kind.created.Read(r.Reader, m, what, &form)
		if s.ref.Namespace != spec.DefaultNamespace && form.namespace != s.ref.Namespace {
			r.Fail(m.At("namespace"), "the namespace is given twice")
		}
		s.objects = r.declare(form, m)
	case v.verb == spec.VerbSet:
		r.readChanges(m, what, s)
	case s.checks():
		r.readWants(m, what, v.parameters, s)
	default:
		v.parameters.Read(r.Reader, m, what, s)
	}
	if v.parameters.Find("of") != nil && isModelled(s.ref.Kind) {
		r.checkPicking(m, s)
	}
}
