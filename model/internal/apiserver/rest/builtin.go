package rest

import (
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
)

// traits are the ways in which kinds differ: upstream's registry strategies.
type traits struct {
	clusterWide bool
	// generations says that metadata.generation counts changes of the spec.
	generations bool
	// conditional refuses an update that has no resourceVersion.
	conditional bool
	// upserts lets an update create the object.
	upserts bool
	// returnsDeleted answers a deletion with the object, not with a Status.
	returnsDeleted bool
	// orphans leaves dependents behind unless a deletion says otherwise.
	orphans bool
	// inert marks a kind that only a real cluster's controllers act on.
	inert bool
	// scale is nil for a kind with no scale subresource.
	scale *scalePaths
	// selectable lists the fields to select by, besides name and namespace.
	selectable []string
	// immutable lists the fields that an update must leave alone.
	immutable []string
}

var workloadScale = &scalePaths{wanted: "spec.replicas", observed: "status.replicas", selector: "spec.selector"}

// builtInTraits has every built-in kind whose traits are not the zero value.
var builtInTraits = map[string]traits{
	"Pod": {generations: true, returnsDeleted: true, selectable: []string{
		"spec.nodeName", "spec.restartPolicy", "spec.schedulerName", "spec.serviceAccountName", "status.phase", "status.podIP",
	}},
	"ReplicationController": {generations: true, scale: workloadScale, orphans: true},
	"ReplicaSet":            {generations: true, scale: workloadScale, immutable: []string{"spec.selector"}},
	"Deployment":            {generations: true, scale: workloadScale, immutable: []string{"spec.selector"}},
	"Service":               {upserts: true, returnsDeleted: true, selectable: []string{"spec.clusterIP", "spec.type"}},
	"Node":                  {clusterWide: true, selectable: []string{"spec.unschedulable"}},

	"StatefulSet": {generations: true, inert: true, scale: workloadScale, immutable: []string{
		"spec.selector", "spec.serviceName", "spec.volumeClaimTemplates", "spec.podManagementPolicy",
	}},
	"DaemonSet":               {generations: true, inert: true, immutable: []string{"spec.selector"}},
	"Job":                     {generations: true, inert: true, orphans: true, immutable: []string{"spec.selector", "spec.template.spec.containers"}},
	"CronJob":                 {generations: true, inert: true},
	"HorizontalPodAutoscaler": {inert: true},
	"PodDisruptionBudget":     {generations: true, inert: true, conditional: true},
	"PersistentVolumeClaim":   {inert: true, returnsDeleted: true, immutable: []string{"spec.accessModes"}},
	"PersistentVolume":        {inert: true, returnsDeleted: true, clusterWide: true},
	"ResourceQuota":           {inert: true, returnsDeleted: true},
	"LimitRange":              {inert: true, upserts: true},

	"Namespace":          {clusterWide: true, returnsDeleted: true, selectable: []string{"status.phase"}},
	"Secret":             {selectable: []string{"type"}, immutable: []string{"type"}},
	"ServiceAccount":     {returnsDeleted: true},
	"PodTemplate":        {generations: true, returnsDeleted: true},
	"Endpoints":          {upserts: true},
	"EndpointSlice":      {generations: true},
	"Ingress":            {generations: true},
	"NetworkPolicy":      {generations: true},
	"Lease":              {upserts: true, conditional: true},
	"Role":               {upserts: true},
	"RoleBinding":        {upserts: true, immutable: []string{"roleRef"}},
	"ClusterRole":        {upserts: true, clusterWide: true},
	"ClusterRoleBinding": {upserts: true, clusterWide: true, immutable: []string{"roleRef"}},
}

// clusterWide lists the remaining built-in kinds that have no namespace.
var clusterWide = strings.Fields(`
	APIService CertificateSigningRequest ClusterTrustBundle ComponentStatus CSIDriver CSINode
	CustomResourceDefinition DeviceClass DeviceTaintRule FlowSchema IngressClass IPAddress
	MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration PriorityClass
	PriorityLevelConfiguration ResourceSlice RuntimeClass ServiceCIDR StorageClass StorageVersionMigration
	ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration
	VolumeAttachment VolumeAttributesClass`)

// builtInScheme is not client-go's own, to which users add their types.
var builtInScheme = sync.OnceValue(func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(clientscheme.AddToScheme(scheme))
	return scheme
})

// builtIn is the newest stable version of each built-in kind.
var builtIn = sync.OnceValue(func() []*resource {
	var resources []*resource
	for _, r := range listable(builtInScheme(), runtime.NewScheme()) {
		unstable := strings.Contains(r.gvk.Version, "alpha") || strings.Contains(r.gvk.Version, "beta")
		if unstable || slices.ContainsFunc(resources, func(newer *resource) bool { return newer.gvk.GroupKind() == r.gvk.GroupKind() }) {
			continue
		}
		r.traits = builtInTraits[r.gvk.Kind]
		r.clusterWide = r.clusterWide || slices.Contains(clusterWide, r.gvk.Kind)
		r.hasStatus = r.hasStatus && r.gvk.Kind != "CSINode" // It gained one after 1.34.
		r.manageFields(builtInTypes)
		resources = append(resources, r)
	}
	return resources
})
