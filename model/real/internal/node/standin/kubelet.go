package standin

import (
	"context"
	"math"
	"net"
	"net/http"

	v1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/client-go/informers"
	nodelisters "k8s.io/client-go/listers/node/v1"
	"k8s.io/component-base/featuregate"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/credentialprovider"
	"k8s.io/kubernetes/pkg/features"
	"k8s.io/kubernetes/pkg/kubelet"
	"k8s.io/kubernetes/pkg/kubelet/config"
	"k8s.io/kubernetes/pkg/kubelet/configmap"
	"k8s.io/kubernetes/pkg/kubelet/pluginmanager"
	plugincache "k8s.io/kubernetes/pkg/kubelet/pluginmanager/cache"
	"k8s.io/kubernetes/pkg/kubelet/runtimeclass"
	"k8s.io/kubernetes/pkg/kubelet/secret"
	kubetypes "k8s.io/kubernetes/pkg/kubelet/types"
	"k8s.io/kubernetes/pkg/kubelet/userns"
	"k8s.io/kubernetes/pkg/kubelet/volumemanager"

	"example.com/simrun/model/real/internal/node/private"
)

// NewKubelet makes a kubelet that leaves the host alone. build must call NewMainKubelet
// with the option that it is given.
func NewKubelet(logger klog.Logger, build func(kubelet.Option) (*kubelet.Kubelet, error)) (*kubelet.Kubelet, error) {
	// With user namespaces on, the constructor ends by reading /etc/passwd, and may run
	// getsubids. Nothing blocks after the options, so no other goroutine sees the gate off.
	gates := utilfeature.DefaultFeatureGate
	k, err := build(func(k *kubelet.Kubelet) {
		replaceParts(k)
		skipSyncs(k)
		utilfeature.DefaultFeatureGate = withoutUserNamespaces{gates}
	})
	utilfeature.DefaultFeatureGate = gates
	if err != nil {
		return nil, err
	}
	*private.Field[error](k, "appArmorValidator", "validateHostErr") = nil
	manager, err := userns.MakeUserNsManager(logger, defaultMappings{k}, nil)
	*private.Field[*userns.UsernsManager](k, "usernsManager") = manager
	return k, err
}

func replaceParts(k *kubelet.Kubelet) {
	// These would ask netlink, read the user's Docker credentials, look in /sys and dial.
	*private.Field[func(net.IP) error](k, "nodeIPValidator") = func(net.IP) error { return nil }
	*private.Field[credentialprovider.DockerKeyring](k, "containerRuntime", "imagePuller", "nodeKeyring") = &credentialprovider.BasicDockerKeyring{}
	*private.Field[func() bool](k, "containerRuntime", "getSwapControllerAvailable") = func() bool { return false }
	*private.Field[kubetypes.HTTPDoer](k, "containerRuntime", "runner", "httpDoer") = hooks{}

	*private.Field[pluginmanager.PluginManager](k, "pluginManager") = noPlugins{}
	*private.Field[volumemanager.VolumeManager](k, "volumeManager") = volumemanager.NewFakeVolumeManager(nil, 0, nil, false)
	*private.Field[configmap.Manager](k, "configMapManager") = configmap.NewFakeManager()
	*private.Field[secret.Manager](k, "secretManager") = secret.NewFakeManagerWithSecrets([]*v1.Secret{})
	if classes := *private.Field[*runtimeclass.Manager](k, "runtimeClassManager"); classes != nil {
		*private.Field[informers.SharedInformerFactory](classes, "informerFactory") = informers.NewSharedInformerFactory(nil, 0)
		*private.Field[nodelisters.RuntimeClassLister](classes, "lister") = everyRuntimeClass{}
	}
}

type withoutUserNamespaces struct{ featuregate.FeatureGate }

func (g withoutUserNamespaces) Enabled(f featuregate.Feature) bool {
	return f != features.UserNamespacesSupport && g.FeatureGate.Enabled(f)
}

// defaultMappings is a host that sets no IDs aside for the kubelet.
type defaultMappings struct{ *kubelet.Kubelet }

func (defaultMappings) GetKubeletMappings(_ klog.Logger, idsPerPod uint32) (first, length uint32, _ error) {
	return idsPerPod, math.MaxUint32 - idsPerPod + 1, nil
}

// hooks answers every lifecycle hook that is an HTTP request.
type hooks struct{}

func (hooks) Do(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}

type noPlugins struct{}

func (noPlugins) Run(context.Context, config.SourcesReady, <-chan struct{}) {}
func (noPlugins) AddHandler(string, plugincache.PluginHandler)              {}

// everyRuntimeClass gives any name the default handler.
type everyRuntimeClass struct{ nodelisters.RuntimeClassLister }

func (everyRuntimeClass) Get(string) (*nodev1.RuntimeClass, error) {
	return &nodev1.RuntimeClass{}, nil
}

// SafeSysctls are those that the kubelet allows only on a new enough kernel, which it
// would take to be the host's.
var SafeSysctls = []string{
	"net.ipv4.ip_local_reserved_ports", "net.ipv4.tcp_keepalive_time", "net.ipv4.tcp_fin_timeout",
	"net.ipv4.tcp_keepalive_intvl", "net.ipv4.tcp_keepalive_probes", "net.ipv4.tcp_rmem", "net.ipv4.tcp_wmem",
	"net.ipv4.tcp_slow_start_after_idle", "net.ipv4.tcp_notsent_lowat",
}
