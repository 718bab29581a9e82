package virtual_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"time"

	"github.com/fsnotify/fsnotify"
	"go.opentelemetry.io/otel/trace/noop"
	appsv1 "k8s.io/api/apps/v1"
	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes/fake"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/tools/record"
	cri "k8s.io/cri-api/pkg/apis/runtime/v1"
	critesting "k8s.io/cri-api/pkg/apis/testing"
	"k8s.io/klog/v2"
	"k8s.io/kubelet/config/v1beta1"
	"k8s.io/kubernetes/pkg/controller/replicaset"
	"k8s.io/kubernetes/pkg/kubelet"
	kubeletconfig "k8s.io/kubernetes/pkg/kubelet/apis/config"
	"k8s.io/kubernetes/pkg/kubelet/apis/config/scheme"
	cadvisortesting "k8s.io/kubernetes/pkg/kubelet/cadvisor/testing"
	"k8s.io/kubernetes/pkg/kubelet/cm"
	containertesting "k8s.io/kubernetes/pkg/kubelet/container/testing"
	kubeletoptions "k8s.io/kubernetes/pkg/kubelet/kubeletconfig"
	kubeletutil "k8s.io/kubernetes/pkg/kubelet/util"
	"k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/profile"
	"k8s.io/kubernetes/pkg/util/oom"
	"k8s.io/kubernetes/pkg/volume/util/hostutil"
	"k8s.io/kubernetes/pkg/volume/util/subpath"
	"k8s.io/mount-utils"

	"example.com/simrun/model/real/internal/simruntime"
)

// here is absolute, and yet the same text in every run.
const here = "/proc/self/cwd"

const staticPod = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}, "spec": {"containers": [{"name": "web", "image": "web:1"}]}}`

// runComponents has each kind of component meet what package virtual mends, on
// upstream's fakes: two standalone kubelets, one of them killed and started again, a
// controller and the scheduler. It is disturbed by frequent collections.
func runComponents(disturb bool) {
	if disturb {
		debug.SetGCPercent(10)
	}
	kubelet.ContainerLogsDir = here
	client := startControlPlane()
	nodes := []*node{newNode("node-1"), newNode("node-2")}
	first := nodes[0].start("kubelet/node-1/1")
	nodes[1].start("kubelet/node-2/1")
	time.Sleep(7 * time.Second)
	for _, n := range nodes {
		path := filepath.Join(n.name, "manifests", "web.json")
		utilruntime.Must(os.WriteFile(path, []byte(staticPod), 0o644))
		fsnotify.Send(fsnotify.Event{Name: path, Op: fsnotify.Create})
	}
	time.Sleep(5 * time.Second) // less than the period at which the folder is read
	for _, n := range nodes {
		say(fmt.Sprint(n.name, " runs ", len(n.runtime.Containers)))
	}
	first.Kill()
	nodes[0].start("kubelet/node-1/2")
	time.Sleep(2 * time.Minute)
	created := map[string]int{}
	for _, action := range client.Actions() {
		if action.Matches("create", "pods") {
			created[action.GetSubresource()]++
		}
	}
	say(fmt.Sprint("replicas ", created[""], ", bindings ", created["binding"]))
	say(fmt.Sprint(nodes[0].runtime.GetCalls(), nodes[1].runtime.GetCalls()))
}

func must[T any](value T, err error) T {
	utilruntime.Must(err)
	return value
}

func startControlPlane() *fake.Clientset {
	ctx, labels := context.Background(), map[string]string{"app": "web"}
	client := fake.NewSimpleClientset(
		&v1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: "node-3"},
			Status:     v1.NodeStatus{Allocatable: v1.ResourceList{v1.ResourcePods: resource.MustParse("10")}},
		},
		&v1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "pending", UID: "1"},
			Spec:       v1.PodSpec{SchedulerName: v1.DefaultSchedulerName},
		},
		&appsv1.ReplicaSet{
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "web", UID: "2"},
			Spec: appsv1.ReplicaSetSpec{
				Replicas: new(int32(1)),
				Selector: &metav1.LabelSelector{MatchLabels: labels},
				Template: v1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}},
			},
		})
	simruntime.NewProcess("controllers").Go(func() {
		factory := informers.NewSharedInformerFactory(client, 0)
		controller := replicaset.NewReplicaSetController(ctx, factory.Apps().V1().ReplicaSets(), factory.Core().V1().Pods(), client, replicaset.BurstReplicas)
		factory.Start(nil)
		controller.Run(ctx, 5)
	})
	simruntime.NewProcess("scheduler").Go(func() {
		factory := scheduler.NewInformerFactory(client, 0, nil)
		recorders := profile.NewRecorderFactory(events.NewBroadcaster(&events.EventSinkImpl{Interface: client.EventsV1()}))
		s := must(scheduler.New(ctx, client, factory, nil, recorders))
		factory.Start(nil)
		utilruntime.Must(s.WaitForHandlersSync(ctx))
		s.Run(ctx)
	})
	return client
}

type node struct {
	name    string
	runtime *critesting.FakeRuntimeService
}

func newNode(name string) *node {
	n := &node{name: name, runtime: critesting.NewFakeRuntimeService()}
	n.runtime.FakeStatus = &cri.RuntimeStatus{Conditions: []*cri.RuntimeCondition{
		{Type: cri.RuntimeReady, Status: true},
		{Type: cri.NetworkReady, Status: true},
	}}
	utilruntime.Must(os.MkdirAll(filepath.Join(name, "manifests"), 0o755))
	return n
}

// config has nothing that would touch the host.
func (n *node) config() *kubeletconfig.KubeletConfiguration {
	kinds, _, err := scheme.NewSchemeAndCodecs()
	utilruntime.Must(err)
	external := &v1beta1.KubeletConfiguration{
		StaticPodPath:                 filepath.Join(n.name, "manifests"),
		MakeIPTablesUtilChains:        new(false),
		CgroupsPerQOS:                 new(false),
		EnforceNodeAllocatable:        []string{},
		LocalStorageCapacityIsolation: new(false),
		ImageGCHighThresholdPercent:   new(int32(100)),
		ResolverConfig:                new(""),
	}
	kinds.Default(external)
	config := &kubeletconfig.KubeletConfiguration{}
	utilruntime.Must(kinds.Convert(external, config, nil))
	config.VolumeStatsAggPeriod.Duration = 0
	return config
}

func (n *node) start(key string) *simruntime.Process {
	p := simruntime.NewProcess(key)
	p.Go(func() {
		ctx, dir := context.Background(), filepath.Join(here, n.name)
		images := critesting.NewFakeImageService()
		images.SetFakeImageSize(1)
		images.SetFakeImages([]string{"web:1"})
		deps := &kubelet.Dependencies{
			CAdvisorInterface:         &cadvisortesting.Fake{NodeName: n.name},
			ContainerManager:          cm.NewStubContainerManager(),
			HostUtil:                  hostutil.NewFakeHostUtil(nil),
			Mounter:                   &mount.FakeMounter{},
			NodeStartupLatencyTracker: kubeletutil.NewNodeStartupLatencyTracker(klog.Logger{}),
			OOMAdjuster:               oom.NewFakeOOMAdjuster(),
			OSInterface:               &containertesting.FakeOS{},
			PodStartupLatencyTracker:  kubeletutil.NewPodStartupLatencyTracker(),
			Recorder:                  &record.FakeRecorder{},
			RemoteImageService:        images,
			RemoteRuntimeService:      n.runtime,
			Subpather:                 &subpath.FakeSubpath{},
			TracerProvider:            noop.NewTracerProvider(),
			Options:                   []kubelet.Option{trustNodeIP},
		}
		k := must(kubelet.NewMainKubelet(ctx, n.config(), deps, &kubeletoptions.ContainerRuntimeOptions{}, n.name, types.NodeName(n.name),
			[]net.IP{net.ParseIP("192.0.2.1")}, "", "", dir+"/pki", dir+"/root", dir+"/logs", "", "", false, nil, nil, "", false, false, metav1.Duration{}, 1, -1, nil, 0, false))
		k.Run(ctx, deps.PodConfig.Updates())
	})
	return p
}

// trustNodeIP replaces a check of the host's interfaces, which opens a netlink socket.
func trustNodeIP(k *kubelet.Kubelet) {
	validator := reflect.ValueOf(k).Elem().FieldByName("nodeIPValidator")
	reflect.NewAt(validator.Type(), validator.Addr().UnsafePointer()).Elem().Set(reflect.ValueOf(func(net.IP) error { return nil }))
}
