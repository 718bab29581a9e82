package spec

import (
	"cmp"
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
	// check, if not nil, judges a step against the whole file, once its names are resolved.
	check func(*resolver, *stepForm)
	meaning
}

// meaning turns a step's form into its [Action], and back.
type meaning struct {
	action  func(*stepForm) Action
	flatten func(Action, *stepForm)
}

// means is the meaning of a verb whose action is an A.
func means[A Action](action func(*stepForm) A, flatten func(A, *stepForm)) meaning {
	return meaning{
		action:  func(s *stepForm) Action { return action(s) },
		flatten: func(a Action, s *stepForm) { flatten(a.(A), s) },
	}
}

// nameOf makes a parameter that names something, and so depends on the reader's options.
func nameOf[V any](key, help string, read func(*reader, *yaml.Node) V, write func(V) string, place func(*stepForm) *V) field[stepForm] {
	return field[stepForm]{
		name: key, help: help, schema: typed("string"),
		read:  func(_ *yamlReader, n *yaml.Node, s *stepForm) { *place(s) = read(s.reader, n) },
		write: func(s *stepForm) string { return write(*place(s)) },
	}
}

var (
	forField   = bind("for", "How long it lasts", durationValue, func(s *stepForm) *time.Duration { return &s.lasts })
	countField = bind("count", "How many", ordinalValue, func(s *stepForm) *int { return &s.count })
	picking    = table[stepForm]{
		nameOf("of", "The workload whose pods are picked", (*reader).readRef, writeRef, func(s *stepForm) *Ref { return &s.of }),
		countField,
		bind("pick", "Which of its pods", keywordValue("pick", pickOldest, pickNewest), func(s *stepForm) *string { return &s.pick }),
	}
)

var actionForms = []verbForm{
	{
		verb: VerbCreate, help: "Creates an object", read: readCreated,
		meaning: means(
			func(s *stepForm) Create { return Create{s.objects[0].object} },
			func(a Create, s *stepForm) { s.ref, s.objects = a.Object.Ref(), []declared{{object: a.Object}} }),
	},
	{
		verb: VerbSet, help: "Changes fields of an object", read: readObjectRef, parameters: picking,
		meaning: means(
			func(s *stepForm) Set { return Set{s.selection(), s.changes} },
			func(a Set, s *stepForm) {
				s.selects(a.Target)
				s.changes = a.Changes
			}),
	},
	{
		verb: VerbDelete, help: "Deletes an object, as kubectl does", read: readObjectRef,
		parameters: slices.Concat(picking, table[stepForm]{
			bind("force", "Skips the grace period", boolValue, func(s *stepForm) *bool { return &s.force }),
			bind("cascade", "What happens to dependents", keywordValue("cascade", Background, Foreground, Orphan),
				func(s *stepForm) *Cascade { return &s.cascade }),
		}),
		meaning: means(
			func(s *stepForm) Delete { return Delete{s.selection(), s.force, s.cascade} },
			func(a Delete, s *stepForm) {
				s.selects(a.Target)
				s.force, s.cascade = a.Force, cmp.Or(a.Cascade, Background)
			}),
	},
	{
		verb: VerbRollback, help: "Returns a Deployment to an earlier revision", read: refTo(KindDeployment),
		parameters: table[stepForm]{
			bind("revision", "The revision; 0 is the previous one", countValue, func(s *stepForm) *int { return &s.revision }),
		},
		meaning: means(
			func(s *stepForm) Rollback { return Rollback{s.ref, s.revision} },
			func(a Rollback, s *stepForm) { s.ref, s.revision = a.Deployment, a.Revision }),
	},
	{
		verb: VerbApply, help: "Creates or updates objects", read: readApplied,
		meaning: means(
			func(s *stepForm) Apply {
				return Apply{s.path, mapped(s.objects, func(d declared) Object { return d.object })}
			},
			func(a Apply, s *stepForm) {
				s.objects = mapped(a.Objects, func(o Object) declared { return declared{object: o} })
			}),
	},
	{
		verb: VerbExpect, help: "Checks fields of an object's summary",
		read: refTo(kindsWhere(func(k *kindForm) bool { return len(k.wants) > 0 })...),
		meaning: means(
			func(s *stepForm) Expect { return Expect{s.ref, s.wants} },
			func(a Expect, s *stepForm) { s.ref, s.wants = a.Object, a.Wants }),
	},
}

var verbForms = slices.Concat(actionForms, faultForms)

func verbsOf(forms []verbForm) []Verb { return mapped(forms, func(v verbForm) Verb { return v.verb }) }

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
	if spelledKind(unalias(n).Value) == podKind && s.at.get("of") != nil {
		s.ref = Ref{Kind: KindPod}
		return true
	}
	s.ref = r.readRef(n)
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
			r.fail(n, "%s takes a %s, not %s", s.verb, either(kinds), s.ref.Kind.phrase())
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
	if s.ref = r.readRef(n); s.ref.Kind != "" && !s.ref.Kind.modelled() {
		r.fail(n, "to create %s, give its manifest in place of its name, or use apply", s.ref.Kind.phrase())
	}
	return s.ref.Kind.modelled()
}

func readApplied(r *reader, n *yaml.Node, s *stepForm) bool {
	if !isMapping(n) || r.isKubernetesObject(n) {
		s.path, s.objects = unalias(n).Value, r.readManifests(n)
		return true
	}
	given := inventory{reader: r}
	m, _ := r.keywords(n, "")
	inventoryFields.read(r.yamlReader, m, "apply", &given)
	s.objects = given.objects
	return true
}

func (r *reader) readResource(n *yaml.Node) Resource {
	text, ok := r.scalar(n, "a resource such as pods")
	if !ok || len(r.processes) > 0 {
		return spelledResource(text)
	}
	if kind := spelledKind(text); kind != nil {
		return kind.resource
	}
	resource, err := parseKeyword("resource", text, append(mapped(kindForms, func(k *kindForm) Resource { return k.resource }), LoadBalancers))
	r.check(n, err)
	return resource
}

// readParameters reads what a step holds besides its timing and its verb.
func (v *verbForm) readParameters(r *reader, m record, s *stepForm) {
	what := string(v.verb)
	if v.verb == VerbCreate || v.verb == VerbSet || v.verb == VerbExpect {
		what += " of " + s.ref.Kind.phrase()
	}
	switch {
	case v.verb == VerbCreate && s.objects == nil:
		form := blankObject
		form.kind, form.namespace, form.name = s.ref.Kind.form(), s.ref.Namespace, s.ref.Name
		form.kind.created.read(r.yamlReader, m, what, &form)
		if s.ref.Namespace != DefaultNamespace && form.namespace != s.ref.Namespace {
			r.fail(m.at("namespace"), "the namespace is given twice")
		}
		s.objects = r.declare(form, m)
	case v.verb == VerbSet:
		r.readChanges(m, what, s)
	case v.verb == VerbExpect:
		before, wants := len(r.found), s.ref.Kind.form().wants
		wants.read(r.yamlReader, m, what, &s.wants)
		if len(s.wants) == 0 && len(r.found) == before {
			r.fail(m.node, "%s needs a field to check: %s", what, either(wants.names()))
		}
	default:
		v.parameters.read(r.yamlReader, m, what, s)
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
		r.fail(m.at("of"), `"of" takes %s, not %s`, either(mapped(workloadKinds, Kind.phrase)), s.of.Kind.phrase())
	}
}
