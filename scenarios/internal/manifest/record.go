package manifest

import (
	"strconv"

	"k8s.io/apimachinery/pkg/labels"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/spec"
)

// manifestRecord is an object, with what folding and the notes need to know of it.
// It holds none of the text that the object was read from.
type manifestRecord struct {
	object spec.Object
	label  string // its kind, as the notes call it
	place  kubeyaml.Place
	// skipped names the fields that would matter on a cluster but have no model.
	skipped []string
	// needsReal names what it uses that only the real engine plays.
	needsReal []string
	given     Given
	// mainContainer is the name of the first container of a workload's pods.
	mainContainer string

	uid types.UID
	// owner is its controller, if it names one.
	owner                 *metav1.OwnerReference
	generateName          string
	revision              int
	terminating, finished bool
	mirror                bool
	// begun says that it is a Job that has started.
	begun bool
	// unwell says that Kubernetes had tainted the node for its condition.
	unwell bool
	// nodeSelector is that of an object with no model, if it has been surveyed.
	nodeSelector labels.Set
}

// conversion turns one Kubernetes object into a record.
type conversion struct {
	*kubeyaml.Object
	record   *manifestRecord
	manifest spec.Manifest
}

// recordOf converts an object, which is to have kept as its Manifest. The record is
// of use only if o is still sound.
func recordOf(o *kubeyaml.Object, kept spec.Manifest) *manifestRecord {
	r := &manifestRecord{label: o.Kind, place: o.Place}
	if o.Modelled {
		r.object = kindNamed(o.Kind).convert(&conversion{o, r, kept})
		r.skipped, r.given = o.Skipped, givenBy(o)
	} else {
		namespace, name := o.WrittenName()
		r.object = spec.Other{Kind: spec.Kind(o.GroupKind()), Namespace: namespace, Name: name, Manifest: kept}
	}
	return r
}

// decoding makes a kind's convert from a function of its decoded fields.
func decoding[Spec, Status any](build func(*conversion, *kubeyaml.Fields[Spec, Status]) spec.Object) func(*conversion) spec.Object {
	return func(c *conversion) spec.Object {
		o := kubeyaml.Decode[Spec, Status](c.Object)
		if o == nil {
			return nil
		}
		c.record.setMetadata(&o.Metadata)
		return build(c, o)
	}
}

func (r *manifestRecord) setMetadata(meta *metav1.ObjectMeta) {
	r.uid, r.generateName, r.terminating = meta.UID, meta.GenerateName, meta.DeletionTimestamp != nil
	r.owner = metav1.GetControllerOf(meta)
	r.revision, _ = strconv.Atoi(meta.Annotations["deployment.kubernetes.io/revision"])
	_, r.mirror = meta.Annotations[corev1.MirrorPodAnnotationKey]
}

// orSkipped reads a part that the format's first release did not. If it is faulty and pardoned, the result is skipped.
func orSkipped[T any](c *conversion, part string, skipped T, read func() T) T {
	var value T
	if !c.Pardonable(part+" of the", func() { value = read() }) {
		return skipped
	}
	return value
}
