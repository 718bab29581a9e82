package api

import (
	"encoding/json"
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"example.com/simrun/scenarios/spec"
)

// Template is a pod's definition. It is shared, and never changes.
type Template struct {
	spec.Template
	// Containers is never empty. It has the init containers and sidecars in their order, then the apps.
	Containers []Container
	// Hash covers the whole definition but for its labels, which a running pod
	// can change, and its NodeName, which a pod holds apart. Through Config it covers the opaque part too.
	Hash      uint64
	labelHash uint64 // of NodeName, and the labels other than HashLabel
	nameHash  uint64 // Hash, but without the details if Config can stand for them
	// nodeAffinity is nil if it has no required one.
	nodeAffinity *nodeaffinity.LazyErrorNodeSelector
	// Original is the manifest of the object that the template came from.
	Original Opaque
}

// NewTemplate hashes a definition, and spells out its containers.
func NewTemplate(t spec.Template, original Opaque) *Template {
	h := hashText(hashText(0, t.Image), t.Config)
	for _, n := range [...]int64{t.Requests.MilliCPU, t.Requests.Memory, int64(t.Grace), int64(t.ReadyDelay)} {
		h = hashNumber(h, uint64(n))
	}
	for _, port := range t.HostPorts {
		h = hashNumber(h, uint64(port))
	}
	for _, b := range t.HostBindings {
		h = hashText(hashText(hashNumber(h, uint64(b.Port)), string(b.Protocol)), b.Address)
	}
	h = hashNumber(h, hashLabels(t.NodeSelector))
	built := &Template{Template: t, Containers: containersOf(t), Hash: h, nameHash: h, labelHash: hashLabels(t.Labels), Original: original}
	if t.Details != nil {
		built.hashDetails()
		built.nodeAffinity = parseNodeAffinity(t.Details)
	}
	return built
}

func (t *Template) hashDetails() {
	details := *t.Details
	if details.NodeName != "" {
		t.labelHash, details.NodeName = hashText(t.labelHash, details.NodeName), ""
	}
	if reflect.ValueOf(details).IsZero() {
		return
	}
	text, err := json.Marshal(details)
	if err != nil {
		panic(err)
	}
	t.Hash = hashText(t.Hash, string(text))
	if t.Config == "" {
		t.nameHash = t.Hash
	}
}

// HashLabel is the label by which a Deployment tells its ReplicaSets' pods apart.
const HashLabel = "pod-template-hash"

// SameRevision reports whether two templates are equal but for HashLabel.
func (t *Template) SameRevision(other *Template) bool {
	return t.Hash == other.Hash && t.labelHash == other.labelHash
}

// RevisionName is the value of HashLabel for this template.
func (t *Template) RevisionName(collisions int) string {
	return suffix(hashNumber(hashNumber(t.nameHash, t.labelHash), uint64(collisions)), 6)
}

// Digest is a name for the template that any difference changes.
func (t *Template) Digest() string { return suffix(hashNumber(t.Hash, t.labelHash), 8) }

// StaticUID is the UID of a static pod: a hash of its definition and its place.
func StaticUID(key *Key, t *Template, node string, source spec.Source) UID {
	h := hashNumber(t.Hash, t.labelHash)
	return UID(hashText(hashText(hashText(h, key.Path), node), string(source)) | 1)
}

// LongAgo is when the objects of the start were created and became ready.
const LongAgo = -365 * 24 * time.Hour

func hashLabels(set labels.Set) (sum uint64) {
	if len(set) == 0 {
		return 0
	}
	for k, v := range set { //maporder:ok a sum has no order
		if k != HashLabel {
			sum += hashText(hashText(0, k), v)
		}
	}
	return sum
}

func hashNumber(h, n uint64) uint64 {
	const prime = 0x9e3779b97f4a7c15
	h = (h ^ n + 1) * prime
	h = (h ^ h>>32) * prime
	return h ^ h>>29
}

func hashText(h uint64, text string) uint64 {
	const prime = 0x100000001b3
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * prime
	}
	return hashNumber(h, uint64(len(text)))
}

// suffix spells h in the alphabet of Kubernetes' generated names.
func suffix(h uint64, length int) string {
	const alphabet = "bcdfghjklmnpqrstvwxz2456789"
	var text [8]byte
	for i := range length {
		text[i], h = alphabet[h%uint64(len(alphabet))], h/uint64(len(alphabet))
	}
	return string(text[:length])
}

// with is the template after one change of a set step.
func (t *Template) with(change spec.Change) *Template {
	changed, ok := t.With(change)
	if !ok || reflect.DeepEqual(changed, t.Template) {
		return t
	}
	return NewTemplate(changed, t.Original)
}

// ForRevision is the template with HashLabel set to name or, if that is empty,
// without the label.
func (t *Template) ForRevision(name string) *Template {
	c := *t
	c.Labels = labels.Merge(t.Labels, labels.Set{HashLabel: name})
	if name == "" {
		delete(c.Labels, HashLabel)
	}
	return &c
}

// WithLabels is the template with a pod's own labels. It is of the same revision.
func (t *Template) WithLabels(set labels.Set) *Template {
	c := *t
	c.Labels = set
	return &c
}

// WithTolerations is the template with the tolerations that its pods are given on their way
// to the store, as by AddOrUpdateTolerationInPodSpec. It keeps its Hash.
func (t *Template) WithTolerations(added []corev1.Toleration) *Template {
	c, details := *t, t.Detail()
	details.Tolerations = slices.Clone(details.Tolerations)
	for _, toleration := range added {
		i := slices.IndexFunc(details.Tolerations, func(have corev1.Toleration) bool { return have.MatchToleration(&toleration) })
		if i < 0 {
			details.Tolerations = append(details.Tolerations, toleration)
		} else {
			details.Tolerations[i] = toleration
		}
	}
	c.Details = &details
	return &c
}
