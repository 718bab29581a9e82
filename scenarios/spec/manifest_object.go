package spec

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// manifestRecord is an object, with what folding and the notes need to know of it.
// It holds none of the text that the object was read from.
type manifestRecord struct {
	object Object
	label  string // its kind, as the notes call it
	place  manifestPlace
	// skipped names the fields that would matter on a cluster but have no model.
	skipped []string

	uid types.UID
	// owner is its controller, if it names one.
	owner                 *metav1.OwnerReference
	generateName          string
	revision              int
	terminating, finished bool
	mirror, tainted       bool
}

// conversion turns one Kubernetes object into a record.
type conversion struct {
	*kubeDocument
	record   *manifestRecord
	manifest Manifest
}

// apiKinds gives the API versions of each modelled kind.
var apiKinds = func() map[string][]string {
	kinds := map[string][]string{}
	for _, k := range kindForms {
		kinds[k.apiKind] = k.apiVersions
	}
	return kinds
}()

// kindInAPI is the modelled kind that manifests call name, or nil.
func kindInAPI(name string) *kindForm {
	return findKind(func(k *kindForm) bool { return k.apiKind == name })
}

// recordOf converts an object, which is to have kept as its Manifest. The record is
// of use only if o is still sound.
func recordOf(o *kubeDocument, kept Manifest) *manifestRecord {
	r := &manifestRecord{label: o.kind, place: o.place}
	if o.modelled {
		r.object = kindInAPI(o.kind).convert(&conversion{o, r, kept})
		r.skipped = o.skipped
	} else {
		namespace, name := o.writtenName()
		r.object = Other{Kind(o.groupKind()), namespace, name, kept}
	}
	return r
}

// decoding makes a kind's convert from a function of its decoded fields.
func decoding[Spec, Status any](build func(*conversion, *kubeObject[Spec, Status]) Object) func(*conversion) Object {
	return func(c *conversion) Object {
		o := decodeAs[Spec, Status](c.kubeDocument)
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
