package rest

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var phases = [...]corev1.PodPhase{
	api.Pending: corev1.PodPending, api.Running: corev1.PodRunning, api.Succeeded: corev1.PodSucceeded, api.Failed: corev1.PodFailed,
}

var podConditions = map[corev1.PodConditionType]api.Conditions{
	corev1.PodInitialized: api.Initialized, corev1.ContainersReady: api.ContainersReady, corev1.PodReady: api.Ready,
	corev1.DisruptionTarget: api.DisruptionTarget, corev1.PodResizePending: api.ResizeDeferred, corev1.PodReadyToStartContainers: api.ReadyToStart,
}

// podStatus is what the models know of a status, but for its times.
func podStatus(pod *corev1.Pod, requests spec.Resources) api.PodStatus {
	status := api.PodStatus{
		Phase:  api.Phase(max(slices.Index(phases[:], pod.Status.Phase), 0)),
		Reason: api.PodReason(pod.Status.Reason), Acknowledged: pod.Status.StartTime != nil,
		Observed: int32(max(pod.Status.ObservedGeneration-1, 0)),
	}
	for _, c := range pod.Status.Conditions {
		condition := podConditions[c.Type]
		if c.Type == corev1.PodResizePending && c.Reason == corev1.PodReasonInfeasible {
			condition = api.ResizeInfeasible
		}
		status.Conditions = status.Conditions.With(condition, c.Status == corev1.ConditionTrue)
	}
	allocated := requests
	eachReported(pod, func(i int, c *corev1.Container, reported *corev1.ContainerStatus) {
		status.SetContainer(i, containerStatus(reported))
		if granted := reported.AllocatedResources; granted != nil {
			allocated.MilliCPU += granted.Cpu().MilliValue() - c.Resources.Requests.Cpu().MilliValue()
			allocated.Memory += granted.Memory().Value() - c.Resources.Requests.Memory().Value()
		}
	})
	if allocated != requests {
		status.Allocated = &allocated
	}
	return status
}

// eachReported visits the containers that have a status, with their places in the template.
// A kubelet sorts the statuses by name.
func eachReported(pod *corev1.Pod, visit func(int, *corev1.Container, *corev1.ContainerStatus)) {
	match := func(first int, containers []corev1.Container, statuses []corev1.ContainerStatus) {
		for i := range containers {
			if j := slices.IndexFunc(statuses, func(s corev1.ContainerStatus) bool { return s.Name == containers[i].Name }); j >= 0 {
				visit(first+i, &containers[i], &statuses[j])
			}
		}
	}
	match(0, pod.Spec.InitContainers, pod.Status.InitContainerStatuses)
	match(len(pod.Spec.InitContainers), pod.Spec.Containers, pod.Status.ContainerStatuses)
}

func containerStatus(c *corev1.ContainerStatus) api.ContainerStatus {
	status := api.ContainerStatus{Ready: c.Ready, Started: isSet(c.Started), Restarts: c.RestartCount}
	switch {
	case c.State.Running != nil:
		status.State = api.ContainerRunning
	case c.State.Terminated != nil:
		status.State = api.ContainerTerminated
	}
	if exit := lastExit(c); exit != nil {
		status.Exited, status.ExitCode = true, exit.ExitCode
	}
	return status
}

func lastExit(c *corev1.ContainerStatus) *corev1.ContainerStateTerminated {
	return cmp.Or(c.State.Terminated, c.LastTerminationState.Terminated)
}

func untimed(status api.PodStatus) *api.PodStatus {
	status.StartTime, status.ReadySince, status.UnreadySince = 0, 0, 0
	for i, c := range status.Containers {
		c.FinishedAt = 0
		status.SetContainer(i, c)
	}
	return &status
}

// absorbPodStatus keeps each time that was has for what has not changed, since the wire holds only whole seconds.
func (s *Server) absorbPodStatus(in *corev1.Pod, requests spec.Resources, was api.PodStatus) api.PodStatus {
	status := podStatus(in, requests)
	switch {
	case status.Acknowledged && was.Acknowledged:
		status.StartTime = was.StartTime
	case status.Acknowledged:
		status.StartTime = s.elapsedAt(*in.Status.StartTime)
	}
	switch {
	case status.Ready() == was.Ready():
		status.ReadySince, status.UnreadySince = was.ReadySince, was.UnreadySince
	case status.Ready():
		status.ReadySince = s.readinessChanged(in)
	default:
		status.UnreadySince = s.readinessChanged(in)
	}
	eachReported(in, func(i int, _ *corev1.Container, reported *corev1.ContainerStatus) {
		c, before := status.Container(i), was.Container(i)
		switch {
		case !c.Exited:
		case before.Exited && c.Restarts == before.Restarts && (before.State == api.ContainerTerminated || c.State != api.ContainerTerminated):
			c.FinishedAt = before.FinishedAt
		default:
			c.FinishedAt = s.elapsedAt(lastExit(reported).FinishedAt)
		}
		status.SetContainer(i, c)
	})
	return status
}

// readinessChanged dates a new Ready condition. Real controllers count minReadySeconds from
// its time, which the kubelet takes before it writes and which keeps only whole seconds.
func (s *Server) readinessChanged(pod *corev1.Pod) time.Duration {
	for _, c := range pod.Status.Conditions {
		if s.real != nil && c.Type == corev1.PodReady {
			return s.elapsedAt(c.LastTransitionTime)
		}
	}
	return s.kernel.Elapsed()
}

// reportPod leaves a status that a client wrote, for as long as the models agree with it.
func (s *Server) reportPod(out *corev1.Pod, pod *api.Pod) {
	admitPod(&out.Spec)
	written := podStatus(out, pod.Template.Requests)
	marked, disrupted := written.Conditions&api.DisruptionTarget != 0, pod.Status.Conditions&api.DisruptionTarget != 0
	written.Conditions = written.Conditions.With(api.DisruptionTarget, disrupted)
	if s.real != nil {
		written.Allocated = pod.Status.Allocated // This very write may have changed the requests.
	}
	if neverWritten := out.Status.QOSClass == ""; neverWritten || !written.Equal(untimed(pod.Status)) {
		s.reportAsKubelet(out, pod)
	}
	if disrupted && !marked {
		s.reportDisruption(out, pod)
	}
	if s.real == nil {
		out.Status.QOSClass = qosClass(&out.Spec)
	}
}

// reportDisruption gives the Eviction API's reason, unless the status shows another: the models keep none.
func (s *Server) reportDisruption(out *corev1.Pod, pod *api.Pod) {
	c := corev1.PodCondition{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, Reason: "EvictionByEvictionAPI", Message: "Eviction API: evicting"}
	if pod.Status.Reason == api.ReasonPreempting {
		c.Reason, c.Message = corev1.PodReasonTerminationByKubelet, ""
	}
	at := pod.Created
	switch {
	case s.real != nil: // It is being written now.
		at = s.kernel.Elapsed()
	case pod.Deleting():
		at = pod.Deletion.At
	}
	setCondition(out, c, s.timeAt(at))
}

// reportAsKubelet writes the status that a kubelet would.
func (s *Server) reportAsKubelet(out *corev1.Pod, pod *api.Pod) {
	status, from := &out.Status, &pod.Status
	status.Phase, status.Reason = phases[from.Phase], string(from.Reason)
	status.StartTime, status.InitContainerStatuses, status.ContainerStatuses = nil, nil, nil
	if from.Phase == api.Pending && !from.Acknowledged {
		status.Conditions = nil
		return
	}
	started := s.timeAt(max(pod.Created, from.StartTime))
	if from.Acknowledged {
		status.StartTime = &started
	}
	if from.Acknowledged || from.Observed > 0 {
		status.ObservedGeneration = int64(from.Observed) + 1
	}
	s.reportConditions(out, pod, started)
	if from.Phase == api.Running {
		status.PodIP = address("10.244", pod.Key)
		status.PodIPs = []corev1.PodIP{{IP: status.PodIP}}
	}
	if from.Phase.Terminal() && len(from.Containers) == 0 {
		return
	}
	for i, c := range out.Spec.InitContainers {
		status.InitContainerStatuses = append(status.InitContainerStatuses, s.reportContainer(&c, from.Container(i), started))
	}
	for i, c := range out.Spec.Containers {
		status.ContainerStatuses = append(status.ContainerStatuses, s.reportContainer(&c, from.Container(len(out.Spec.InitContainers)+i), started))
	}
	if all := from.Allocated; all != nil {
		main, whole := pod.Template.Containers[pod.Template.Main()].Requests, pod.Template.Requests
		status.ContainerStatuses[0].AllocatedResources = setResources(nil, spec.Resources{
			MilliCPU: main.MilliCPU + all.MilliCPU - whole.MilliCPU, Memory: main.Memory + all.Memory - whole.Memory,
		})
	}
}

func (s *Server) reportConditions(out *corev1.Pod, pod *api.Pod, started metav1.Time) {
	from := &pod.Status
	since := s.timeAt(max(pod.Created, from.ReadySince+from.UnreadySince))
	holds := func(c api.Conditions) corev1.ConditionStatus { return conditionStatus(from.Conditions&c != 0) }
	all := slices.DeleteFunc(out.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodResizePending })
	for _, c := range []corev1.PodCondition{
		{Type: corev1.PodReadyToStartContainers, Status: holds(api.ReadyToStart), LastTransitionTime: started},
		{Type: corev1.PodInitialized, Status: holds(api.Initialized), LastTransitionTime: started},
		{Type: corev1.PodReady, Status: holds(api.Ready), LastTransitionTime: since},
		{Type: corev1.ContainersReady, Status: holds(api.ContainersReady), LastTransitionTime: since},
		{Type: corev1.PodScheduled, Status: corev1.ConditionTrue, LastTransitionTime: s.timeAt(pod.Created)},
	} {
		all = upsert(all, c, func(have corev1.PodCondition) bool { return have.Type == c.Type })
	}
	if from.Conditions&(api.ResizeDeferred|api.ResizeInfeasible) != 0 {
		pending := corev1.PodCondition{Type: corev1.PodResizePending, Status: corev1.ConditionTrue, Reason: corev1.PodReasonDeferred, LastTransitionTime: started}
		if from.Conditions&api.ResizeInfeasible != 0 {
			pending.Reason = corev1.PodReasonInfeasible
		}
		all = append(all, pending)
	}
	out.Status.Conditions = all
}

func (s *Server) reportContainer(c *corev1.Container, from api.ContainerStatus, started metav1.Time) corev1.ContainerStatus {
	status := corev1.ContainerStatus{Name: c.Name, Image: c.Image, Ready: from.Ready, Started: new(from.Started), RestartCount: from.Restarts}
	var exit *corev1.ContainerStateTerminated
	waiting := "ContainerCreating"
	if from.Exited {
		exit = &corev1.ContainerStateTerminated{ExitCode: from.ExitCode, Reason: "Completed", FinishedAt: s.timeAt(from.FinishedAt)}
		waiting = "CrashLoopBackOff"
		if from.ExitCode != 0 {
			exit.Reason = "Error"
		}
	}
	switch from.State {
	case api.ContainerWaiting:
		status.State.Waiting, status.LastTerminationState.Terminated = &corev1.ContainerStateWaiting{Reason: waiting}, exit
	case api.ContainerRunning:
		status.State.Running, status.LastTerminationState.Terminated = &corev1.ContainerStateRunning{StartedAt: started}, exit
	case api.ContainerTerminated:
		status.State.Terminated = exit
	}
	return status
}
