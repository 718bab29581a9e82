package rest

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/simrun/model/internal/apiserver/api"
)

// NamespaceFinalizer stands for a Namespace's spec.finalizers, beside the models. Clients
// neither see it nor can remove it: that is for whoever empties the namespace.
const NamespaceFinalizer api.Finalizer = "kubernetes"

var namespaceKind = traits{
	clusterWide: true, returnsDeleted: true, selectable: []string{"status.phase"}, validName: validation.NameIsDNSLabel,
	rules: rulesOf[*corev1.Namespace]{
		defaults: labelNamespace,
		prepares: func(namespace, _ *corev1.Namespace) {
			fill(&namespace.Status.Phase, corev1.NamespaceActive)
			labelNamespace(namespace)
		},
	},
}

func labelNamespace(namespace *corev1.Namespace) {
	metav1.SetMetaDataLabel(&namespace.ObjectMeta, corev1.LabelMetadataName, namespace.Name)
}

// holdNamespace gives a new Namespace its finalizer, and lets any other keep what it had.
func (s *Server) holdNamespace(in Object, m *api.Meta, current api.Object) {
	if _, is := in.(*corev1.Namespace); is && s.real == nil && (current == nil || current.Metadata().Has(NamespaceFinalizer)) {
		m.Hold(NamespaceFinalizer)
	}
}

// reportNamespace hides that finalizer, and spells out the phase.
func (s *Server) reportNamespace(out Object) {
	namespace, is := out.(*corev1.Namespace)
	if !is || s.real != nil {
		return
	}
	namespace.Finalizers = slices.DeleteFunc(namespace.Finalizers, func(f string) bool { return api.Finalizer(f) == NamespaceFinalizer })
	if namespace.DeletionTimestamp != nil {
		namespace.Status.Phase = corev1.NamespaceTerminating
	}
}
