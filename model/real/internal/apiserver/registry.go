package apiserver

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
	upstream "k8s.io/apiserver/pkg/registry/rest"
	_ "k8s.io/kubernetes/pkg/apis/apps/install" // Each adds a group to the legacy scheme.
	_ "k8s.io/kubernetes/pkg/apis/autoscaling/install"
	_ "k8s.io/kubernetes/pkg/apis/batch/install"
	_ "k8s.io/kubernetes/pkg/apis/coordination/install"
	_ "k8s.io/kubernetes/pkg/apis/core/install"
	_ "k8s.io/kubernetes/pkg/apis/discovery/install"
	_ "k8s.io/kubernetes/pkg/apis/networking/install"
	_ "k8s.io/kubernetes/pkg/apis/node/install"
	_ "k8s.io/kubernetes/pkg/apis/policy/install"
	_ "k8s.io/kubernetes/pkg/apis/rbac/install"
	_ "k8s.io/kubernetes/pkg/apis/resource/install"
	_ "k8s.io/kubernetes/pkg/apis/scheduling/install"
	_ "k8s.io/kubernetes/pkg/apis/storage/install"
	"k8s.io/kubernetes/pkg/registry/apps/controllerrevision"
	"k8s.io/kubernetes/pkg/registry/apps/daemonset"
	"k8s.io/kubernetes/pkg/registry/apps/deployment"
	"k8s.io/kubernetes/pkg/registry/apps/replicaset"
	"k8s.io/kubernetes/pkg/registry/apps/statefulset"
	"k8s.io/kubernetes/pkg/registry/autoscaling/horizontalpodautoscaler"
	"k8s.io/kubernetes/pkg/registry/batch/cronjob"
	"k8s.io/kubernetes/pkg/registry/batch/job"
	"k8s.io/kubernetes/pkg/registry/coordination/lease"
	"k8s.io/kubernetes/pkg/registry/core/configmap"
	"k8s.io/kubernetes/pkg/registry/core/endpoint"
	"k8s.io/kubernetes/pkg/registry/core/limitrange"
	"k8s.io/kubernetes/pkg/registry/core/namespace"
	"k8s.io/kubernetes/pkg/registry/core/node"
	"k8s.io/kubernetes/pkg/registry/core/persistentvolume"
	"k8s.io/kubernetes/pkg/registry/core/persistentvolumeclaim"
	"k8s.io/kubernetes/pkg/registry/core/pod"
	"k8s.io/kubernetes/pkg/registry/core/podtemplate"
	"k8s.io/kubernetes/pkg/registry/core/replicationcontroller"
	"k8s.io/kubernetes/pkg/registry/core/resourcequota"
	"k8s.io/kubernetes/pkg/registry/core/secret"
	"k8s.io/kubernetes/pkg/registry/core/service"
	"k8s.io/kubernetes/pkg/registry/core/serviceaccount"
	"k8s.io/kubernetes/pkg/registry/discovery/endpointslice"
	"k8s.io/kubernetes/pkg/registry/networking/ingress"
	"k8s.io/kubernetes/pkg/registry/networking/ingressclass"
	"k8s.io/kubernetes/pkg/registry/networking/networkpolicy"
	"k8s.io/kubernetes/pkg/registry/node/runtimeclass"
	"k8s.io/kubernetes/pkg/registry/policy/poddisruptionbudget"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrole"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrolebinding"
	"k8s.io/kubernetes/pkg/registry/rbac/role"
	"k8s.io/kubernetes/pkg/registry/rbac/rolebinding"
	"k8s.io/kubernetes/pkg/registry/resource/deviceclass"
	"k8s.io/kubernetes/pkg/registry/resource/resourceslice"
	"k8s.io/kubernetes/pkg/registry/scheduling/priorityclass"
	"k8s.io/kubernetes/pkg/registry/storage/csidriver"
	"k8s.io/kubernetes/pkg/registry/storage/csinode"
	"k8s.io/kubernetes/pkg/registry/storage/csistoragecapacity"
	"k8s.io/kubernetes/pkg/registry/storage/storageclass"
	"k8s.io/kubernetes/pkg/registry/storage/volumeattachment"
	"k8s.io/kubernetes/pkg/registry/storage/volumeattributesclass"

	"example.com/simrun/model/internal/apiserver/rest"
)

// registered is the strategies that upstream's storage has for a kind. Those of
// subresources that the kind lacks are nil.
type registered struct {
	main           upstream.RESTCreateUpdateStrategy
	status, resize upstream.RESTUpdateStrategy
}

// forUpdate picks a strategy. A change of scale is an update of the whole object.
func (r registered) forUpdate(sub rest.Subresource) upstream.RESTUpdateStrategy {
	return map[rest.Subresource]upstream.RESTUpdateStrategy{"": r.main, rest.Scale: r.main, rest.Status: r.status, rest.Resize: r.resize}[sub]
}

// registry has the built-in kinds of the groups that workloads use.
func registry() map[schema.GroupKind]registered {
	return map[schema.GroupKind]registered{
		{Kind: "ConfigMap"}:                                              {main: configmap.Strategy},
		{Kind: "Endpoints"}:                                              {main: endpoint.Strategy},
		{Kind: "LimitRange"}:                                             {main: limitrange.Strategy},
		{Kind: "Namespace"}:                                              {main: namespace.Strategy, status: namespace.StatusStrategy},
		{Kind: "Node"}:                                                   {main: node.Strategy, status: node.StatusStrategy},
		{Kind: "PersistentVolume"}:                                       {main: persistentvolume.Strategy, status: persistentvolume.StatusStrategy},
		{Kind: "PersistentVolumeClaim"}:                                  {main: persistentvolumeclaim.Strategy, status: persistentvolumeclaim.StatusStrategy},
		{Kind: "Pod"}:                                                    {main: pod.Strategy, status: pod.StatusStrategy, resize: pod.ResizeStrategy},
		{Kind: "PodTemplate"}:                                            {main: podtemplate.Strategy},
		{Kind: "ReplicationController"}:                                  {main: replicationcontroller.Strategy, status: replicationcontroller.StatusStrategy},
		{Kind: "ResourceQuota"}:                                          {main: resourcequota.Strategy, status: resourcequota.StatusStrategy},
		{Kind: "Secret"}:                                                 {main: secret.Strategy},
		{Kind: "Service"}:                                                {main: service.Strategy, status: service.StatusStrategy},
		{Kind: "ServiceAccount"}:                                         {main: serviceaccount.Strategy},
		{Group: "apps", Kind: "ControllerRevision"}:                      {main: controllerrevision.Strategy},
		{Group: "apps", Kind: "DaemonSet"}:                               {main: daemonset.Strategy, status: daemonset.StatusStrategy},
		{Group: "apps", Kind: "Deployment"}:                              {main: deployment.Strategy, status: deployment.StatusStrategy},
		{Group: "apps", Kind: "ReplicaSet"}:                              {main: replicaset.Strategy, status: replicaset.StatusStrategy},
		{Group: "apps", Kind: "StatefulSet"}:                             {main: statefulset.Strategy, status: statefulset.StatusStrategy},
		{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}:          {main: horizontalpodautoscaler.Strategy, status: horizontalpodautoscaler.StatusStrategy},
		{Group: "batch", Kind: "CronJob"}:                                {main: cronjob.Strategy, status: cronjob.StatusStrategy},
		{Group: "batch", Kind: "Job"}:                                    {main: job.Strategy, status: job.StatusStrategy},
		{Group: "coordination.k8s.io", Kind: "Lease"}:                    {main: lease.Strategy},
		{Group: "discovery.k8s.io", Kind: "EndpointSlice"}:               {main: endpointslice.Strategy},
		{Group: "networking.k8s.io", Kind: "Ingress"}:                    {main: ingress.Strategy, status: ingress.StatusStrategy},
		{Group: "networking.k8s.io", Kind: "IngressClass"}:               {main: ingressclass.Strategy},
		{Group: "networking.k8s.io", Kind: "NetworkPolicy"}:              {main: networkpolicy.Strategy},
		{Group: "node.k8s.io", Kind: "RuntimeClass"}:                     {main: runtimeclass.Strategy},
		{Group: "policy", Kind: "PodDisruptionBudget"}:                   {main: poddisruptionbudget.Strategy, status: poddisruptionbudget.StatusStrategy},
		{Group: "rbac.authorization.k8s.io", Kind: "ClusterRole"}:        {main: clusterrole.Strategy},
		{Group: "rbac.authorization.k8s.io", Kind: "ClusterRoleBinding"}: {main: clusterrolebinding.Strategy},
		{Group: "rbac.authorization.k8s.io", Kind: "Role"}:               {main: role.Strategy},
		{Group: "rbac.authorization.k8s.io", Kind: "RoleBinding"}:        {main: rolebinding.Strategy},
		{Group: "resource.k8s.io", Kind: "DeviceClass"}:                  {main: deviceclass.Strategy},
		{Group: "resource.k8s.io", Kind: "ResourceSlice"}:                {main: resourceslice.Strategy},
		{Group: "scheduling.k8s.io", Kind: "PriorityClass"}:              {main: priorityclass.Strategy},
		{Group: "storage.k8s.io", Kind: "CSIDriver"}:                     {main: csidriver.Strategy},
		{Group: "storage.k8s.io", Kind: "CSINode"}:                       {main: csinode.Strategy, status: csinode.StatusStrategy},
		{Group: "storage.k8s.io", Kind: "CSIStorageCapacity"}:            {main: csistoragecapacity.Strategy},
		{Group: "storage.k8s.io", Kind: "StorageClass"}:                  {main: storageclass.Strategy},
		{Group: "storage.k8s.io", Kind: "VolumeAttachment"}:              {main: volumeattachment.Strategy, status: volumeattachment.StatusStrategy},
		{Group: "storage.k8s.io", Kind: "VolumeAttributesClass"}:         {main: volumeattributesclass.Strategy},
	}
}
