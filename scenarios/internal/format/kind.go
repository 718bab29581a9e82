package format

import (
	"slices"
	"strings"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/manifest"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/spec"
)

// kindForms lists the modelled kinds. Each is described in a file of its own.
var kindForms = []*kindForm{
	podKind, replicationControllerKind, replicaSetKind, deploymentKind, serviceKind, nodeKind, statefulSetKind, daemonSetKind, jobKind, budgetKind,
}

// Kinds lists the modelled kinds.
func Kinds() []spec.Kind { return kindsWhere(func(*kindForm) bool { return true }) }

// kindForm is all that the format knows of a kind.
type kindForm struct {
	kind     spec.Kind
	resource spec.Resource
	// spellings are kubectl's other names for it, in lower case.
	spellings []string
	// phrase is the kind with its article, for messages.
	phrase string
	// list is the key under which a file lists its objects.
	list string
	// workload says that its objects embed a [Workload], so steps can pick their pods.
	workload, clusterScoped bool
	// patchable says that, where manifests are kept, a set step may be a merge patch instead.
	patchable bool

	// fields are what a create step takes, and listOnly what only an item of a list does.
	fields, listOnly objectTable
	// wants are what an expect step takes. There are none if it has no summary.
	wants codec.Table[[]spec.Want]
	// build checks a form, and makes the objects that it stands for.
	build func(*reader, objectForm, codec.Record) []spec.Object
	// checkSet is nil if no change depends on another field.
	checkSet setCheck
	// flatten is the inverse: it fills in the shortest form that gives an object.
	flatten func(spec.Object, *objectForm)

	// These follow from the rest: the keys of a create step, of an item of a list, and
	// of a set step but for those that pick pods.
	created, listed codec.Table[objectForm]
	changes         codec.Table[stepForm]
}

// describe completes a kind's description.
func describe(k kindForm) *kindForm {
	k.created, k.changes = k.fields.given(), k.fields.changes()
	k.listed = slices.Concat(objectTable{nameField}, k.listOnly, k.fields).given()
	return &k
}

// flattening makes the flatten of a kind whose objects are of the type O.
func flattening[O spec.Object](flatten func(O, *objectForm)) func(spec.Object, *objectForm) {
	return func(o spec.Object, f *objectForm) { flatten(o.(O), f) }
}

// listedKinds is the kinds in the order of a file: the cluster, then what is in it.
var listedKinds = slices.Concat(
	formsWhere(func(k *kindForm) bool { return k.clusterScoped }),
	formsWhere(func(k *kindForm) bool { return !k.clusterScoped }))

func formsWhere(holds func(*kindForm) bool) []*kindForm {
	return slices.DeleteFunc(slices.Clone(kindForms), func(k *kindForm) bool { return !holds(k) })
}

func kindsWhere(holds func(*kindForm) bool) []spec.Kind {
	return lists.Map(formsWhere(holds), func(k *kindForm) spec.Kind { return k.kind })
}

// findKind is the first kind of which something holds, or nil.
func findKind(holds func(*kindForm) bool) *kindForm {
	i := slices.IndexFunc(kindForms, holds)
	if i < 0 {
		return nil
	}
	return kindForms[i]
}

// kindFormOf is nil for a kind with no model.
func kindFormOf(kind spec.Kind) *kindForm {
	return findKind(func(k *kindForm) bool { return k.kind == kind })
}

func isModelled(kind spec.Kind) bool   { return kindFormOf(kind) != nil }
func isWorkload(kind spec.Kind) bool   { return isModelled(kind) && kindFormOf(kind).workload }
func isNamespaced(kind spec.Kind) bool { return !isModelled(kind) || !kindFormOf(kind).clusterScoped }

func kindPhrase(kind spec.Kind) string {
	if isModelled(kind) {
		return kindFormOf(kind).phrase
	}
	return "a " + string(kind)
}

var workloadKinds = kindsWhere(func(k *kindForm) bool { return k.workload })

// spelledKind is the modelled kind that text is a name of, or nil.
func spelledKind(text string) *kindForm {
	text = strings.ToLower(strings.TrimSpace(text))
	return findKind(func(k *kindForm) bool {
		return text == string(k.kind) || text == string(k.resource) || strings.EqualFold(text, manifest.KindName(k.kind)) || slices.Contains(k.spellings, text)
	})
}

var kindValue = codec.Scalar("a kind", codec.Typed("string"), parseKind, func(k spec.Kind) string { return string(k) })

func parseKind(text string) (spec.Kind, error) {
	if k := spelledKind(text); k != nil {
		return k.kind, nil
	}
	choices := Kinds()
	for _, k := range kindForms {
		if long := spec.Kind(strings.ToLower(manifest.KindName(k.kind))); long != k.kind {
			choices = append(choices, long)
		}
	}
	return "", phrase.Unknown("kind", text, choices)
}

// spelledResource is the resource that text names by any of its kind's names.
func spelledResource(text string) spec.Resource {
	if k := spelledKind(text); k != nil {
		return k.resource
	}
	if k := spelledOther(text); k != nil {
		return k.resource
	}
	return spec.Resource(strings.ToLower(strings.TrimSpace(text)))
}
