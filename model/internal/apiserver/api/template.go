package api

import (
	"reflect"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/spec"
)

// Template is a pod's definition. It is shared, and never changes.
type Template struct {
	spec.Template
	// Containers is never empty. The first is the main one, whose image is Image.
	Containers []Container
	// Hash covers the whole definition but for its labels, which a running pod
	// can change. Through Config it covers the opaque part too.
	Hash      uint64
	labelHash uint64 // of the labels other than HashLabel
	// Original is the manifest of the object that the template came from.
	Original Opaque
}

// Container is the definition of one of a pod's containers.
type Container struct {
	Name, Image string
	Role        Role
	Restart     RestartPolicy
}

// Role is the part that a container plays in its pod.
type Role uint8

// The roles.
const (
	// App is a container of spec.containers.
	App Role = iota
	// Init runs to its end before the apps start.
	Init
	// Sidecar is an init container that runs on beside the apps.
	Sidecar
)

// RestartPolicy says after which exits a container is to run again.
type RestartPolicy uint8

// The restart policies.
const (
	RestartAlways RestartPolicy = iota
	RestartOnFailure
	RestartNever
)

// After reports whether a container that has exited with this code is to run again.
func (p RestartPolicy) After(exitCode int32) bool {
	return p == RestartAlways || (p == RestartOnFailure && exitCode != 0)
}

// mainContainer names the one container of a pod that a scenario declares.
const mainContainer = "main"

// NewTemplate hashes a definition, and gives it one container.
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
	return &Template{
		Template: t, Containers: []Container{{Name: mainContainer, Image: t.Image}},
		Hash: hashNumber(h, hashLabels(t.NodeSelector)), labelHash: hashLabels(t.Labels), Original: original,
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
	return suffix(hashNumber(hashNumber(t.Hash, t.labelHash), uint64(collisions)), 6)
}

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

// sameSet reports whether a and b are one and the same map, and not an empty one.
func sameSet(a, b labels.Set) bool {
	return len(a) > 0 && reflect.ValueOf(a).Pointer() == reflect.ValueOf(b).Pointer()
}

// with is the template after one change of a set step.
func (t *Template) with(change spec.Change) *Template {
	changed := t.Template
	switch c := change.(type) {
	case spec.SetImage:
		changed.Image = string(c)
	case spec.SetCPU:
		changed.Requests.MilliCPU = int64(c)
	case spec.SetMemory:
		changed.Requests.Memory = int64(c)
	case spec.SetHostPorts:
		changed.HostPorts, changed.HostBindings = c, nil
	case spec.SetNodeSelector:
		changed.NodeSelector = labels.Set(c)
	case spec.SetGrace:
		changed.Grace = time.Duration(c)
	case spec.SetConfig:
		changed.Config = string(c)
	case spec.SetLabels:
		changed.Labels = labels.Set(c)
	default:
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
