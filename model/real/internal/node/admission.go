package node

import (
	"cmp"
	"context"
	"fmt"

	v1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/kubelet"
	"k8s.io/kubernetes/pkg/kubelet/allocation"
	"k8s.io/kubernetes/pkg/kubelet/lifecycle"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/names"

	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/real/internal/node/private"
	"example.com/simrun/model/real/internal/world"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// refusals gives the reason for each of upstream's rejections that has one of its own.
var refusals = map[string]cri.Reason{
	lifecycle.OutOfCPU: cri.OutOfCPU, lifecycle.OutOfMemory: cri.OutOfMemory, lifecycle.OutOfPods: cri.OutOfPods,
	names.NodePorts: cri.PortTaken, names.NodeAffinity: cri.WrongLabels, names.TaintToleration: cri.Tainted,
}

// watchedAdmission reports each pod that the real admission turns down.
type watchedAdmission struct {
	allocation.Manager
	life *life
}

func (l *life) watchAdmission(k *kubelet.Kubelet) {
	manager := private.Field[allocation.Manager](k, "allocationManager")
	*manager = watchedAdmission{*manager, l}
}

func (a watchedAdmission) AddPod(ctx context.Context, active []*v1.Pod, pod *v1.Pod) (admitted bool, reason, message string) {
	admitted, reason, message = a.Manager.AddPod(ctx, active, pod)
	if !admitted {
		site := decider()
		a.life.post(func() { a.life.rejected(pod, cmp.Or(refusals[reason], cri.Refused+cri.Reason(" ("+reason+")")), site) })
	}
	return admitted, reason, message
}

func (l *life) rejected(pod *v1.Pod, reason cri.Reason, site string) {
	b, stored := l.pod(pod.UID), l.versions.Asking(pod)
	b.refusal = l.decide(reason, site, b.cause)
	l.Kernel.Because(b.cause)
	b.cause = sim.Emit(l.thread, sim.Kind(spec.PodRejected), stored.Key.Path, sim.Text("rejects "+stored.Key.Path+b.refusal.why.Because()))
	l.Rejected(l.Name(), stored, b.refusal.why)
	if l.Config.WarmingUp {
		l.world.Warn(fmt.Sprintf("%s was not running at 0s: %s rejected it because %s", stored.Key.Path, l.thread.Name(), reason))
	}
}

// unreadable hears that the file source has passed over a manifest. Unless a fault has
// broken that, the kubelet has found the pod invalid, and will never run it.
func (l *life) unreadable(e *world.Entry) {
	path, problem := e.Value("path").(string), e.Err.Error()
	in, pod := l.inlet(spec.SourceFile), l.folder.Intact(path)
	if pod == nil {
		return
	}
	l.post(func() {
		in.invalid = in.invalid.With(pod.Key, pod)
		l.world.Warn(fmt.Sprintf("%s refused the manifest of %s: %s", l.thread.Name(), pod.Key.Path, problem))
		l.Rejected(l.Name(), pod, cri.Why{Reason: cri.Refused})
	})
}
