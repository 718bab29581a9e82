package example

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// childOf is the metadata of an object that a Site owns.
func childOf(site *Site) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: site.Namespace, Name: site.Name, Labels: map[string]string{siteLabel: site.Name},
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(site, version.WithKind("Site"))},
	}
}

func entryFor(site client.ObjectKey) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: Directory, Name: site.Name + "." + site.Namespace}}
}

func serverFor(site *Site) *appsv1.Deployment {
	labels := map[string]string{siteLabel: site.Name}
	return &appsv1.Deployment{ObjectMeta: childOf(site), Spec: appsv1.DeploymentSpec{
		Replicas: &site.Spec.Replicas,
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "server", Image: "server:1"}}},
		},
	}}
}
