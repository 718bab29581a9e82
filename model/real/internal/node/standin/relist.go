package standin

import (
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/kubelet"
	"k8s.io/kubernetes/pkg/kubelet/pleg"

	"example.com/simrun/model/real/internal/node/private"
)

// Relists has a pod's own relist begin after the sync that asked for it has ended. Code takes no
// virtual time, so the two would tie, and the next sync would wait a period for a newer status.
func Relists(k *kubelet.Kubelet) {
	generator := private.Field[pleg.PodLifecycleEventGenerator](k, "pleg")
	*generator = laterRelists{*generator}
}

type laterRelists struct {
	pleg.PodLifecycleEventGenerator
}

func (g laterRelists) RequestRelist(logger klog.Logger, uid types.UID) {
	time.Sleep(time.Microsecond)
	g.PodLifecycleEventGenerator.RequestRelist(logger, uid)
}
