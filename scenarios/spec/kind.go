package spec

import (
	"slices"
	"strings"
)

// Kind is a kind of object, as a reference spells it. A kind with no model is
// its lower-case name, followed by ".GROUP" unless it is in the core group.
type Kind string

// The modelled kinds.
const (
	KindPod                   Kind = "pod"
	KindReplicationController Kind = "rc"
	KindReplicaSet            Kind = "rs"
	KindDeployment            Kind = "deployment"
	KindService               Kind = "service"
	KindNode                  Kind = "node"
)

// Resource is the plural name under which a kind is served.
type Resource string

// The modelled resources. LoadBalancers are the cloud's, not the API server's.
const (
	Pods                   Resource = "pods"
	ReplicationControllers Resource = "replicationcontrollers"
	ReplicaSets            Resource = "replicasets"
	Deployments            Resource = "deployments"
	Services               Resource = "services"
	Nodes                  Resource = "nodes"
	LoadBalancers          Resource = "loadbalancers"
)

// kindForms lists the modelled kinds. Each is described in a file of its own.
var kindForms = []*kindForm{podKind, replicationControllerKind, replicaSetKind, deploymentKind, serviceKind, nodeKind}

// Kinds lists the modelled kinds.
func Kinds() []Kind { return kindsWhere(func(*kindForm) bool { return true }) }

// kindForm is all that the format knows of a kind, but for the methods of its [Object].
type kindForm struct {
	kind     Kind
	resource Resource
	// spellings are kubectl's other names for it, in lower case.
	spellings []string
	// phrase is the kind with its article, for messages.
	phrase string
	// list is the key under which a file lists its objects.
	list string
	// workload says that its objects embed a [Workload], so steps can pick their pods.
	workload, clusterScoped bool

	// fields are what a create step takes, and listOnly what only an item of a list does.
	fields, listOnly objectTable
	// wants are what an expect step takes. There are none if it has no summary.
	wants table[[]Want]
	// build checks a form, and makes the objects that it stands for.
	build func(*reader, objectForm, record) []Object

	// apiKind and apiVersions are how manifests name it. Today's version comes first.
	apiKind     string
	apiVersions []string
	// convert decodes a manifest. It gives nil if that fails.
	convert func(*conversion) Object

	// These follow from the rest: the keys of a create step, of an item of a list, and
	// of a set step but for those that pick pods.
	created, listed table[objectForm]
	changes         table[stepForm]
}

// describe completes a kind's description.
func describe(k kindForm) *kindForm {
	k.created, k.changes = k.fields.given(), k.fields.changes()
	k.listed = slices.Concat(objectTable{nameField}, k.listOnly, k.fields).given()
	return &k
}

// listedKinds is the kinds in the order of a file: the cluster, then what is in it.
var listedKinds = slices.Concat(
	formsWhere(func(k *kindForm) bool { return k.clusterScoped }),
	formsWhere(func(k *kindForm) bool { return !k.clusterScoped }))

func formsWhere(holds func(*kindForm) bool) []*kindForm {
	return slices.DeleteFunc(slices.Clone(kindForms), func(k *kindForm) bool { return !holds(k) })
}

func kindsWhere(holds func(*kindForm) bool) []Kind {
	return mapped(formsWhere(holds), func(k *kindForm) Kind { return k.kind })
}

// findKind is the first kind of which something holds, or nil.
func findKind(holds func(*kindForm) bool) *kindForm {
	i := slices.IndexFunc(kindForms, holds)
	if i < 0 {
		return nil
	}
	return kindForms[i]
}

// form is nil for a kind with no model.
func (k Kind) form() *kindForm { return findKind(func(f *kindForm) bool { return f.kind == k }) }

func (k Kind) modelled() bool   { return k.form() != nil }
func (k Kind) workload() bool   { return k.modelled() && k.form().workload }
func (k Kind) namespaced() bool { return !k.modelled() || !k.form().clusterScoped }

func (k Kind) phrase() string {
	if k.modelled() {
		return k.form().phrase
	}
	return "a " + string(k)
}

var workloadKinds = kindsWhere(func(k *kindForm) bool { return k.workload })

// spelledKind is the modelled kind that text is a name of, or nil.
func spelledKind(text string) *kindForm {
	text = strings.ToLower(strings.TrimSpace(text))
	return findKind(func(k *kindForm) bool {
		return text == string(k.kind) || text == string(k.resource) || strings.EqualFold(text, k.apiKind) || slices.Contains(k.spellings, text)
	})
}

var kindValue = scalarValue("a kind", typed("string"), parseKind, func(k Kind) string { return string(k) })

func parseKind(text string) (Kind, error) {
	if k := spelledKind(text); k != nil {
		return k.kind, nil
	}
	choices := Kinds()
	for _, k := range kindForms {
		if long := Kind(strings.ToLower(k.apiKind)); long != k.kind {
			choices = append(choices, long)
		}
	}
	return "", unknown("kind", text, choices)
}

// spelledResource is the resource that text names by any of its kind's names.
func spelledResource(text string) Resource {
	if k := spelledKind(text); k != nil {
		return k.resource
	}
	return Resource(strings.ToLower(strings.TrimSpace(text)))
}
