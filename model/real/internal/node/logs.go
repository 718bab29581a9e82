package node

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"
	kubecontainer "k8s.io/kubernetes/pkg/kubelet/container"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/real/internal/world"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// clues has the log calls from which we learn what the kubelet decides. Each is made by
// the deciding goroutine, so its stack has the site. None may block.
var clues = map[string]func(*life, *world.Entry){
	"Setting pods for source": func(l *life, e *world.Entry) {
		in := l.inlet(spec.Source(e.Value("source").(string)))
		l.post(func() { l.merging(in) })
	},
	"Could not process manifest file": (*life).unreadable,

	"SyncLoop ADD":       tells((*life).taken),
	"SyncLoop UPDATE":    tells((*life).taken),
	"SyncLoop REMOVE":    tells((*life).taken),
	"SyncLoop RECONCILE": tells((*life).taken),
	"SyncLoop DELETE":    tells((*life).taken),

	"SyncLoop (housekeeping, skipped): sources aren't ready yet": tells((*life).holdBack),

	// At once, since a sweep that has been posted already may be about this pod too.
	"Pod is being synced for the first time": func(l *life, e *world.Entry) { l.pod(podOf(e)).end = nil },

	"Pod is orphaned and must be torn down":                                (*life).orphaned,
	"Pod is orphaned and still running, began terminating":                 ends(cri.Removed),
	"Pod is being removed by the kubelet, begin teardown":                  ends(cri.Removed),
	"Pod is marked for graceful deletion, begin teardown":                  ends(cri.Deleted),
	"Pod is being evicted by the kubelet, begin teardown":                  (*life).preempted,
	"Pod is in a terminal phase (success/failed), begin teardown":          (*life).ended,
	"Pod indicated lifecycle completed naturally and should now terminate": (*life).ended,

	"Message for Container of pod":                                       unwanted("containerStatusID"),
	"Killing unwanted container for pod":                                 unwanted("containerID"),
	"Stopping PodSandbox for pod, will start new one":                    (*life).shutting,
	"Stopping PodSandbox for pod, because all other containers are dead": (*life).shutting,

	"Error syncing pod, skipping": (*life).syncFailed,

	"Running preStop hook":                          func(l *life, e *world.Entry) { l.tell(podOf(e), spec.PodPreStop, "runs a preStop hook of ", "") },
	"Pod resize successfully allocated":             (*life).resized,
	"Pod resize is deferred; will reevaluate later": (*life).resizeDeferred,
}

func (l *life) logged(e *world.Entry) {
	if clue := clues[e.Message]; clue != nil {
		clue(l, e)
	}
}

func podOf(e *world.Entry) types.UID { return e.Value("podUID").(types.UID) }

// decider is the site of the calling goroutine's decision. A pod's worker only carries one out.
func decider() string {
	site, _ := world.Caller(func(function string) bool {
		return world.InKubernetes(function) && !strings.HasSuffix(function, ".UpdatePod") && !strings.Contains(function, ".killPodNow.")
	})
	return site.String()
}

func tells(news func(*life)) func(*life, *world.Entry) {
	return func(l *life, _ *world.Entry) { l.post(func() { news(l) }) }
}

func ends(reason cri.Reason) func(*life, *world.Entry) {
	return func(l *life, e *world.Entry) {
		b, site := l.pod(podOf(e)), decider()
		l.post(func() {
			cause := b.cause
			if reason == cri.Preempted { // which follows from the news of another pod
				cause = l.lastTaken
			}
			b.end = l.decide(reason, site, cause)
		})
	}
}

// ended hears that a pod's phase is terminal: by the kubelet's status, or else by its source's.
func (l *life) ended(e *world.Entry) {
	status, _ := l.statuses.GetPodStatus(podOf(e))
	known := cmp.Or(l.pod(podOf(e)).known, &api.Pod{})
	switch {
	case status.Reason == "DeadlineExceeded":
		l.tell(podOf(e), spec.PodOverdue, "fails ", ", which has run past its deadline")
		ends(cri.Overdue)(l, e)
	case status.Phase == v1.PodSucceeded:
		l.finished(e, known, "succeeded")
		ends(cri.Succeeded)(l, e)
	default:
		l.finished(e, known, "failed")
		ends(cri.Ended(known.Status.Phase))(l, e)
	}
}

// orphaned hears of each orphan of a cleanup. The loop does not block between them.
func (l *life) orphaned(e *world.Entry) {
	l.orphans = append(l.orphans, podOf(e))
	if len(l.orphans) == 1 {
		site := decider()
		l.post(func() { l.sweep(site) })
	}
}

// unwanted hears that a sync is to kill one container. The runtime knows whether that
// has failed a probe, and any other has changed.
func unwanted(key string) func(*life, *world.Entry) {
	return func(l *life, e *world.Entry) {
		id, site := e.Value(key).(kubecontainer.ContainerID).ID, decider()
		l.post(func() { l.containers[id] = cmp.Or(l.containers[id], l.decide(cri.Outdated, site, 0)) })
	}
}

func (l *life) shutting(e *world.Entry) {
	pod, site := e.Value("pod").(klog.ObjectRef), decider()
	l.post(func() { l.sandboxes[pod] = l.decide(cri.Sandboxed, site, 0) })
}

// backOff finds the length of a crash's back-off in a sync's error.
var backOff = regexp.MustCompile(`back-off (\S+) restarting failed container=\S+`)

// syncFailed reports a back-off once, however many syncs meet it.
func (l *life) syncFailed(e *world.Entry) {
	b, match := l.pod(podOf(e)), backOff.FindStringSubmatch(e.Err.Error())
	if match == nil {
		return
	}
	status, _ := l.statuses.GetPodStatus(podOf(e))
	this := match[0]
	for _, c := range slices.Concat(status.InitContainerStatuses, status.ContainerStatuses) {
		this += " " + c.ContainerID
	}
	l.post(func() {
		if b.known != nil && b.backOff != this {
			b.backOff = this
			text := "waits until " + match[1] + " after its exit before restarting " + b.known.Key.Path + " (CrashLoopBackOff)"
			l.Kernel.Because(b.cause)
			b.cause = sim.Emit(l.thread, sim.Kind(spec.PodBackOff), b.known.Key.Path, sim.Text(text))
		}
	})
}
