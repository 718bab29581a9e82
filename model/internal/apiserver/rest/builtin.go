package rest

import (
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	clientrest "k8s.io/client-go/rest"
)

// unmodelled has every other built-in kind whose traits are not the zero value.
var unmodelled = map[string]traits{
	"CronJob":                 cronJobKind,
	"HorizontalPodAutoscaler": {inert: true},
	"PersistentVolumeClaim":   claimKind,
	"PersistentVolume":        {inert: true, returnsDeleted: true, clusterWide: true},
	"ResourceQuota":           {inert: true, returnsDeleted: true},
	"LimitRange":              {inert: true, upserts: true},

	"Namespace":          namespaceKind,
	"ConfigMap":          configMapKind,
	"Secret":             secretKind,
	"ServiceAccount":     {returnsDeleted: true},
	"PodTemplate":        {generations: true, returnsDeleted: true},
	"Endpoints":          {upserts: true},
	"Ingress":            {generations: true},
	"NetworkPolicy":      {generations: true},
	"Lease":              {upserts: true, conditional: true, anyFinalizer: true},
	"Role":               {upserts: true, validName: pathSegment},
	"RoleBinding":        {upserts: true, validName: pathSegment, immutable: []string{"roleRef"}},
	"ClusterRole":        {upserts: true, validName: pathSegment, clusterWide: true},
	"ClusterRoleBinding": {upserts: true, validName: pathSegment, clusterWide: true, immutable: []string{"roleRef"}},

	"CertificateSigningRequest": {selectable: []string{"spec.signerName"}},
	"ClusterTrustBundle":        {selectable: []string{"spec.signerName"}},
	"PodCertificateRequest":     {selectable: []string{"spec.signerName", "spec.podName", "spec.nodeName"}},
	"ResourceSlice":             {selectable: []string{"spec.nodeName", "spec.driver", "spec.pool.name"}},
}

// clusterWide lists the remaining built-in kinds that have no namespace.
var clusterWide = strings.Fields(`
	APIService CertificateSigningRequest ClusterTrustBundle ComponentStatus CSIDriver CSINode
	CustomResourceDefinition DeviceClass DeviceTaintRule FlowSchema IngressClass IPAddress
	MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration PriorityClass
	PriorityLevelConfiguration ResourceSlice RuntimeClass ServiceCIDR StorageClass StorageVersionMigration
	ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration
	VolumeAttachment VolumeAttributesClass`)

func pathSegment(name string, _ bool) []string { return clientrest.IsValidPathSegmentName(name) }

// builtInScheme is not client-go's own, to which users add their types.
var builtInScheme = sync.OnceValue(func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(clientscheme.AddToScheme(scheme))
	return scheme
})

// builtIn has the newest stable version of each built-in kind, and the alpha and beta
// versions of the kinds with no model.
var builtIn = sync.OnceValues(func() (stable, unstable []*resource) {
	seen := map[string]bool{}
	for _, r := range listable(builtInScheme(), runtime.NewScheme()) {
		described, isModelled := modelled[r.gvk.GroupKind()]
		if !isModelled {
			described = unmodelled[r.gvk.Kind]
		}
		r.traits = described
		r.clusterWide = r.clusterWide || slices.Contains(clusterWide, r.gvk.Kind)
		r.unstable = strings.Contains(r.gvk.Version, "alpha") || strings.Contains(r.gvk.Version, "beta")
		r.hasStatus = r.hasStatus && r.gvk.Kind != "CSINode" // It gained one after 1.34.
		if r.rules == nil {
			r.rules = rulesOf[Object]{}
		}
		switch name := r.gvk.GroupKind().String(); {
		case r.unstable && !isModelled:
			r.rules = rulesOf[Object]{}
			unstable = append(unstable, r)
		case !r.unstable && !seen[name]:
			seen[name] = true
			r.manageFields(builtInTypes)
			stable = append(stable, r)
		}
	}
	return stable, unstable
})
