package node

import (
	"context"

	"k8s.io/client-go/kubernetes"
	"k8s.io/kubernetes/pkg/kubelet"
	kubeletconfig "k8s.io/kubernetes/pkg/kubelet/apis/config"

	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// connect gives the kubelet its clients, as cmd/kubelet does. With no API source it gets
// none, and runs standalone.
func (l *life) connect(deps *kubelet.Dependencies, config *kubeletconfig.KubeletConfiguration) {
	if l.NodeFeed == nil {
		return
	}
	transport := &guest.Transport{
		Life: l.Life.Life, Route: l.route,
		Heartbeat: func(r *rest.Request) bool { return r.Resource != spec.Pods && r.Resource != spec.Nodes },
		Trace: func(_ context.Context, r *rest.Request) (*guest.Task, guest.Tracer) {
			if r.Resource != spec.Pods {
				return nil, nil
			}
			return nil, podRequest{l}
		},
	}
	deps.KubeClient = kubernetes.NewForConfigOrDie(l.ClientConfig(transport, float32(config.KubeAPIQPS), int(config.KubeAPIBurst)))
	heartbeats := l.ClientConfig(transport, -1, 0)
	heartbeats.Timeout = config.NodeStatusUpdateFrequency.Duration
	deps.HeartbeatClient = kubernetes.NewForConfigOrDie(heartbeats)
}

func (l *life) route(r *rest.Request) guest.Source {
	switch r.Resource {
	case spec.Pods:
		// What the kubelet believes is what its sync loop has taken, not what has arrived.
		return guest.Source{Feed: l.inlet(spec.SourceAPI).Feed, Topic: l.Store.PodsOn(l.Name()), Unpainted: true}
	case spec.Nodes:
		return guest.Source{Feed: l.NodeFeed, Topic: l.Store.Only(l.Declared.Key)}
	}
	if l.feeds[r.Resource] == nil {
		l.feeds[r.Resource] = l.Client.Feed(string(r.Resource))
		l.feeds[r.Resource].Hidden = true
	}
	return guest.Source{Feed: l.feeds[r.Resource]}
}

// podRequest keeps the life busy until a request about a pod has had its effect, or its retry.
type podRequest struct{ *life }

func (podRequest) Sent(string)            {}
func (podRequest) Arrived()               {}
func (r podRequest) Served(rest.Response) { r.keepBusy(0) }
func (r podRequest) Failed(sim.EventID)   { r.keepBusy(statusRetry) }
