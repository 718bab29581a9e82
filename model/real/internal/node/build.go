package node

import (
	"context"
	"net"
	"path/filepath"
	"strconv"
	"time"

	"go.opentelemetry.io/otel/trace/noop"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/record"
	"k8s.io/klog/v2"
	"k8s.io/kubelet/config/v1beta1"
	"k8s.io/kubernetes/pkg/kubelet"
	kubeletconfig "k8s.io/kubernetes/pkg/kubelet/apis/config"
	kubeletdefaults "k8s.io/kubernetes/pkg/kubelet/apis/config/v1beta1"
	"k8s.io/kubernetes/pkg/kubelet/cm"
	containertesting "k8s.io/kubernetes/pkg/kubelet/container/testing"
	kubeletoptions "k8s.io/kubernetes/pkg/kubelet/kubeletconfig"
	"k8s.io/kubernetes/pkg/kubelet/status"
	kubeletutil "k8s.io/kubernetes/pkg/kubelet/util"
	"k8s.io/kubernetes/pkg/util/oom"
	"k8s.io/kubernetes/pkg/volume/util/hostutil"
	"k8s.io/kubernetes/pkg/volume/util/subpath"
	"k8s.io/mount-utils"

	"example.com/simrun/model/internal/timing"
	"example.com/simrun/model/real/internal/node/private"
	"example.com/simrun/model/real/internal/node/standin"
	"example.com/simrun/sim"
)

const (
	// never stands for that period. The kubelet multiplies it, so it must be far from overflowing.
	never = 10 * 365 * 24 * time.Hour
	// mostPods is as many as there are user namespaces for. A machine's own size overrides it.
	mostPods = 65535
)

// The defaults of the kubelet's flags.
const (
	deadContainersPerPod = 1
	deadContainers       = -1
	imagesInStatus       = 50
)

// configuration is upstream's defaults, less whatever would touch the host.
func (l *life) configuration() *v1beta1.KubeletConfiguration {
	periods := timing.New(l.world.Settings) // l.Config has none during the warm-up.
	return &v1beta1.KubeletConfiguration{
		FileCheckFrequency: l.period(periods.FilePoll),
		HTTPCheckFrequency: l.period(periods.HTTPPoll),
		SyncFrequency:      l.period(periods.KubeletPeriod),
		RegisterWithTaints: l.Declared.Taints,
		MaxPods:            int32(min(l.size.Pods, mostPods)),

		MakeIPTablesUtilChains:        new(false),
		CgroupsPerQOS:                 new(false),
		EnforceNodeAllocatable:        []string{},
		LocalStorageCapacityIsolation: new(false),
		ImageGCHighThresholdPercent:   new(int32(100)),
		ResolverConfig:                new(""),
		ContainerLogMaxSize:           "-1",
		VolumeStatsAggPeriod:          metav1.Duration{Duration: -1},
		// No pull takes long enough for the kubelet's own limit on them to be met as it would be.
		RegistryPullQPS: new(int32(0)),
	}
}

// period draws a life's value from a setting, which may be a range.
func (l *life) period(setting sim.Latency) metav1.Duration {
	if setting.Max == sim.Never {
		return metav1.Duration{Duration: never}
	}
	return metav1.Duration{Duration: min(l.thread.Draw(setting), never)}
}

// run is the kubelet's main function, less its servers.
func (l *life) run(ctx context.Context, external *v1beta1.KubeletConfiguration) {
	config := &kubeletconfig.KubeletConfiguration{}
	kubeletdefaults.SetDefaults_KubeletConfiguration(external)
	utilruntime.Must(kubeletdefaults.Convert_v1beta1_KubeletConfiguration_To_config_KubeletConfiguration(external, config, nil))
	deps := l.dependencies()
	l.connect(deps, config)
	nodeHasSynced := func() bool { return false }
	deps.PodConfig = l.startSources(ctx, deps, config, func() bool { return nodeHasSynced() })

	dir := filepath.Join(standin.Here, l.dir)
	k, err := standin.NewKubelet(klog.FromContext(ctx), func(option kubelet.Option) (*kubelet.Kubelet, error) {
		deps.Options = []kubelet.Option{option}
		return kubelet.NewMainKubelet(ctx, config, deps, &kubeletoptions.ContainerRuntimeOptions{},
			l.Name(), types.NodeName(l.Name()), []net.IP{l.ip.AsSlice()}, "", "", dir, dir, filepath.Join(dir, "logs"), "", "",
			true, nil, standin.SafeSysctls, "", false, false, metav1.Duration{}, deadContainersPerPod, deadContainers,
			l.Declared.Labels, imagesInStatus, false)
	})
	utilruntime.Must(err)
	nodeHasSynced = *private.Field[cache.InformerSynced](k, "nodeHasSynced")
	l.registered = private.Field[bool](k, "registrationCompleted")
	l.statuses = *private.Field[status.Manager](k, "statusManager")
	standin.Containers(k, l.runtime, l.world.Warn)
	standin.Probes(k, l.shim)
	standin.Relists(k)
	l.watchGate(k)
	l.watchAdmission(k)
	l.holdWorkers(k)

	k.StartGarbageCollection(ctx)
	k.Run(ctx, l.updates)
}

func (l *life) dependencies() *kubelet.Dependencies {
	return &kubelet.Dependencies{
		RemoteRuntimeService: l.runtime,
		RemoteImageService:   l.runtime.Images(),
		CAdvisorInterface:    &standin.Advisor{Size: &l.size, BootID: "boot-" + strconv.Itoa(l.boots)},
		ContainerManager: &standin.ContainerManager{
			ContainerManager: cm.NewStubContainerManager(), Size: &l.size, News: l.news, Selecting: l.selecting,
		},
		HostUtil:                  hostutil.NewFakeHostUtil(nil),
		Mounter:                   &mount.FakeMounter{},
		OOMAdjuster:               oom.NewFakeOOMAdjuster(),
		OSInterface:               &containertesting.FakeOS{},
		Subpather:                 &subpath.FakeSubpath{},
		NodeStartupLatencyTracker: standin.StartupTracker{},
		PodStartupLatencyTracker:  kubeletutil.NewPodStartupLatencyTracker(),
		// With a recorder of any other type, the kubelet opens /dev/kmsg.
		Recorder:       &record.FakeRecorder{},
		TracerProvider: noop.NewTracerProvider(),
	}
}
