package api

import (
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/spec"
)

// Template is a pod's definition. It is shared, and never changes.
type Template struct {
	spec.Template
	// Hash covers the whole definition but for its labels, which a running pod
	// can change. Through Config it covers the opaque part too.
	Hash uint64
	// Original is the manifest of the object that the template came from.
	Original Opaque
}

// NewTemplate hashes a definition.
func NewTemplate(t spec.Template, original Opaque) *Template {
	h := hashText(hashText(0, t.Image), t.Config)
	for _, n := range [...]int64{t.Requests.MilliCPU, t.Requests.Memory, int64(t.Grace), int64(t.ReadyDelay)} {
		h = hashNumber(h, uint64(n))
	}
	for _, port := range t.HostPorts {
		h = hashNumber(h, uint64(port))
	}
	return &Template{Template: t, Hash: hashNumber(h, hashLabels(t.NodeSelector)), Original: original}
}

// HashLabel is the label by which a Deployment tells its ReplicaSets' pods apart.
const HashLabel = "pod-template-hash"

// SameRevision reports whether two templates are equal but for HashLabel.
func (t *Template) SameRevision(other *Template) bool {
	if t.Hash != other.Hash {
		return false
	}
	return hashLabels(t.Labels) == hashLabels(other.Labels)
}

// RevisionName is the value of HashLabel for this template.
func (t *Template) RevisionName(collisions int) string {
	return suffix(hashNumber(hashNumber(t.Hash, hashLabels(t.Labels)), uint64(collisions)), 6)
}

// StaticUID is the UID of a static pod: a hash of its definition and its place.
func StaticUID(key *Key, t *Template, node string, source spec.Source) UID {
	h := hashNumber(t.Hash, hashLabels(t.Labels))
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
