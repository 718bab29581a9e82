package podsync

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// leastPatience is the least time that killPodNow waits.
const leastPatience = 10 * time.Second

// critical stands for IsCriticalPod.
func (p *pod) critical() bool {
	return p.static() || p.spec.Template.Priority() >= spec.CriticalPriority
}

// preemptableBy stands for Preemptable. Only admission to the API gives a pod a priority, so a static pod has none.
func (p *pod) preemptableBy(critical *pod) bool {
	return !p.critical() || (!p.static() && !critical.static() && critical.spec.Template.Priority() > p.spec.Template.Priority())
}

// preempt stands for evictPodsToFreeRequests.
func (l *Loop) preempt(critical *pod, short amounts, decided func(refusal cri.Reason)) {
	for len(l.resting) > 0 {
		l.rouse(l.restingUIDs[0])
	}
	candidates := slices.DeleteFunc(slices.Clone(l.pods), func(p *pod) bool { return !p.takesRoom() || !p.preemptableBy(critical) })
	if short.less(candidates...) != (amounts{}) {
		decided(noVictims)
		return
	}
	timing.Shuffle(l.Thread, candidates)
	class := func(qos corev1.PodQOSClass) []*pod {
		return slices.DeleteFunc(slices.Clone(candidates), func(p *pod) bool { return p.spec.Template.QOS() != qos })
	}
	bestEffort, burstable := class(corev1.PodQOSBestEffort), class(corev1.PodQOSBurstable)
	guaranteed := nearest(class(corev1.PodQOSGuaranteed), short.less(bestEffort...).less(burstable...))
	burstable = nearest(burstable, short.less(bestEffort...).less(guaranteed...))
	bestEffort = nearest(bestEffort, short.less(burstable...).less(guaranteed...))
	l.evict(slices.Concat(bestEffort, burstable, guaranteed), critical, func() { decided("") })
}

// less is what is still lacking once some pods have gone.
func (a amounts) less(pods ...*pod) amounts {
	for _, p := range pods {
		for i, n := range amountsOf(p.requests) {
			a[i] = max(a[i]-n, 0)
		}
	}
	return a
}

// distance says how far a pod's going would be from making up a shortage.
func (a amounts) distance(p *pod) (sum float64) {
	for i, left := range a.less(p) {
		if left > 0 {
			share := float64(left) / float64(a[i])
			sum += share * share
		}
	}
	return sum
}

// nearest stands for getPodsToPreemptByDistance. The pods must be enough to make up the shortage.
func nearest(pods []*pod, short amounts) (victims []*pod) {
	for short != (amounts{}) {
		best := 0
		for i, p := range pods {
			d, least := short.distance(p), short.distance(pods[best])
			if d < least || (d == least && asksLess(p.requests, pods[best].requests)) {
				best = i
			}
		}
		victims, short = append(victims, pods[best]), short.less(pods[best])
		pods = slices.Delete(pods, best, best+1)
	}
	return victims
}

func asksLess(a, b spec.Resources) bool {
	return a.Memory < b.Memory || (a.Memory == b.Memory && a.MilliCPU < b.MilliCPU)
}

// evict stands for a call of killPodNow for each victim in turn, which gives up on a slow one.
func (l *Loop) evict(victims []*pod, critical *pod, done func()) {
	if len(victims) == 0 {
		done()
		return
	}
	p, k := victims[0], l.Thread.Kernel()
	cause := k.Cause()
	var patience sim.Timer
	next := func() {
		p.onTerminated = nil
		k.Because(cause)
		l.evict(victims[1:], critical, done)
	}
	if p.terminated && !p.finished { // A worker that has finished never answers.
		next()
		return
	}
	p.emit(spec.PodPreempted, "preempts ", " to make room for "+critical.spec.Key.Path)
	grace := p.spec.Template.Grace
	patience = l.Thread.After(timing.Fixed(max(grace+grace/2, leastPatience)), next)
	p.update(evictPod, cri.Preempted)
	l.collector.await(l.Thread, l.collect)
	p.onTerminated = func() {
		if patience.Stop() {
			l.Thread.After(l.Config.Step, next)
		}
	}
}
