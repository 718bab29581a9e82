// Package version finds the store's version of a pod that a kubelet holds.
package version

import (
	"slices"
	"strconv"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	kubetypes "k8s.io/kubernetes/pkg/kubelet/types"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/scenarios/spec"
)

// manifestAnnotation names the static pod that a manifest was written for, since the
// kubelet gives that pod a name and a UID of its own making.
const manifestAnnotation = "simrun/manifest"

// Index remembers every pod that has been on a node.
type Index struct {
	server *rest.Server
	// stored has the versions of each pod, oldest first, that differ in what a kubelet acts on.
	stored map[types.UID][]stored
	static map[string]source.Pod
}

type stored struct {
	pod    *api.Pod
	served *v1.Pod
}

// NewIndex returns an empty index.
func NewIndex(server *rest.Server) *Index {
	return &Index{server: server, stored: map[types.UID][]stored{}, static: map[string]source.Pod{}}
}

// Add notes a stored version of a pod, and reports whether a kubelet could act on the change.
func (x *Index) Add(pod *api.Pod) bool {
	served := x.server.Typed(pod).(*v1.Pod)
	past := x.stored[served.UID]
	if n := len(past); n > 0 && past[n-1].pod.Template.Hash == pod.Template.Hash && alike(past[n-1].served, served) {
		return false
	}
	x.stored[served.UID] = append(past, stored{pod, served})
	return true
}

// Manifest is what a static pod's source holds for it.
func (x *Index) Manifest(pod *api.Pod, from spec.Source) *v1.Pod {
	id := strconv.FormatUint(uint64(pod.UID), 16)
	x.static[id] = source.Pod{Pod: pod, Source: from}
	declared := x.server.StaticPod(pod)
	manifest := &v1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Namespace: declared.Namespace, Name: pod.Key.Name, Labels: declared.Labels, Annotations: declared.Annotations},
		Spec:       declared.Spec,
	}
	delete(manifest.Annotations, v1.MirrorPodAnnotationKey) // which one from a dump has
	metav1.SetMetaDataAnnotation(&manifest.ObjectMeta, manifestAnnotation, id)
	return manifest
}

// Of is the latest version that is like the kubelet's.
func (x *Index) Of(pod *v1.Pod) source.Pod {
	return x.latest(pod, func(served *v1.Pod) bool { return alike(served, pod) })
}

// Asking is the latest version that is like one from a source, and asks for as much.
func (x *Index) Asking(pod *v1.Pod) *api.Pod {
	same := func(a, b v1.Container) bool {
		return equality.Semantic.DeepEqual(a.Resources.Requests, b.Resources.Requests)
	}
	return x.latest(pod, func(served *v1.Pod) bool {
		return alike(served, pod) && slices.EqualFunc(served.Spec.Containers, pod.Spec.Containers, same)
	}).Pod
}

// Having is the latest version of a pod that has this container. Like the kubelet, it
// tells containers apart by name and image alone.
func (x *Index) Having(pod *v1.Pod, container api.Container) *api.Pod {
	return x.latest(pod, func(served *v1.Pod) bool { return has(served, container.Name, container.Image) }).Pod
}

func (x *Index) latest(pod *v1.Pod, matches func(*v1.Pod) bool) source.Pod {
	if static, found := x.static[pod.Annotations[manifestAnnotation]]; found && !kubetypes.IsMirrorPod(pod) {
		return static
	}
	for _, v := range slices.Backward(x.stored[pod.UID]) {
		if matches(v.served) {
			return source.Pod{Pod: v.pod, Source: spec.SourceAPI}
		}
	}
	panic("a kubelet holds a version of " + pod.Name + " that was never stored")
}

func alike(a, b *v1.Pod) bool {
	for c := range podutil.ContainerIter(&b.Spec, podutil.AllContainers) {
		if !has(a, c.Name, c.Image) {
			return false
		}
	}
	return (a.DeletionTimestamp == nil) == (b.DeletionTimestamp == nil) && podutil.IsPodTerminal(a) == podutil.IsPodTerminal(b)
}

func has(pod *v1.Pod, name, image string) bool {
	for c := range podutil.ContainerIter(&pod.Spec, podutil.AllContainers) {
		if c.Name == name {
			return c.Image == image
		}
	}
	return false
}
