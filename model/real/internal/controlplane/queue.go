package controlplane

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/client-go/util/workqueue"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// hopeless is the back-off at which a warm-up stops waiting for a sync to succeed.
const hopeless = 10 * time.Second

// queue sits inside one of upstream's work queues, under its rate limiter. It keeps
// the cause of each item, and knows what is under way.
type queue[T comparable] struct {
	workqueue.TypedDelayingInterface[T]
	life     *life
	requeues func(T) int
	// kind is that of the objects which its items name, or empty.
	kind spec.Kind
	// patience is the longest delay that counts as work yet to be done. A longer one is
	// a deadline or a schedule.
	patience time.Duration

	polled bool
	// causes has the first cause of each item that is waiting, and timers that of each delayed one.
	causes, timers map[T]sim.EventID
	underWay       map[T]*sync
	// backOff has the delay of each item whose last sync failed.
	backOff map[T]time.Duration
	// busyUntil is when the last delay within its patience ends.
	busyUntil time.Time
	abandoned []T
}

// observe takes the place of the queue that outer wraps. Handlers that were bound to
// outer, or to a copy of its controller, are thus observed too.
func observe[T comparable](l *life, outer workqueue.TypedRateLimitingInterface[T]) *queue[T] {
	inner := private[workqueue.TypedDelayingInterface[T]](outer, "TypedDelayingInterface")
	q := &queue[T]{
		TypedDelayingInterface: *inner, life: l, requeues: outer.NumRequeues,
		causes: map[T]sim.EventID{}, timers: map[T]sim.EventID{}, underWay: map[T]*sync{}, backOff: map[T]time.Duration{},
	}
	*inner = q
	l.backlogs = append(l.backlogs, q)
	return q
}

// observeKeys observes a controller's field that queues the keys of one kind.
func observeKeys(l *life, controller any, field string, kind spec.Kind, patience time.Duration) *queue[string] {
	q := observe(l, *private[workqueue.TypedRateLimitingInterface[string]](controller, field))
	q.kind, q.patience = kind, patience
	return q
}

func (q *queue[T]) Add(item T) {
	q.causes[item] = cmp.Or(q.causes[item], q.life.Kernel.Cause())
	q.TypedDelayingInterface.Add(item)
}

func (q *queue[T]) AddAfter(item T, delay time.Duration) {
	s := q.underWay[item]
	if s != nil && q.requeues(item) > s.requeues {
		q.backOff[item], q.causes[item] = delay, cmp.Or(s.failure, q.causes[item], s.task.Cause)
		if q.life.process.host.Config.WarmingUp && delay >= hopeless && s.refusal != nil {
			q.giveUp(item, s.refusal)
		}
	} else {
		q.timers[item] = q.life.Kernel.Cause()
		if delay <= q.patience && delay > time.Until(q.busyUntil) {
			q.busyUntil = time.Now().Add(delay)
		}
	}
	q.TypedDelayingInterface.AddAfter(item, delay)
}

// giveUp warns, once, of an item that keeps the start from being what was declared.
func (q *queue[T]) giveUp(item T, refusal error) {
	if !slices.Contains(q.abandoned, item) {
		q.abandoned = append(q.abandoned, item)
		q.life.plane.ExcuseStart()
		q.life.plane.Warn(fmt.Sprintf("%s could not bring %v to its goal before 0s: %v", q.life.process.name, item, refusal))
	}
}

func (q *queue[T]) Get() (item T, shutDown bool) {
	q.polled = true
	item, shutDown = q.TypedDelayingInterface.Get()
	l := q.life
	s := &sync{life: l, requeues: q.requeues(item)}
	s.task = guest.Task{Thread: l.process.host.Process.Thread(), Cause: cmp.Or(q.causes[item], q.timers[item])}
	q.underWay[item], l.syncs = s, append(l.syncs, s)
	delete(q.causes, item)
	delete(q.backOff, item)
	return item, shutDown
}

func (q *queue[T]) Done(item T) {
	done := q.underWay[item]
	q.life.syncs = slices.DeleteFunc(q.life.syncs, func(s *sync) bool { return s == done })
	delete(q.underWay, item)
	q.TypedDelayingInterface.Done(item)
}

func (q *queue[T]) served() bool { return q.polled }

func (q *queue[T]) done() bool {
	for _, delay := range q.backOff { //maporder:ok any one decides
		if delay < hopeless || !q.life.process.host.Config.WarmingUp {
			return false
		}
	}
	return len(q.underWay) == 0 && q.Len() == 0 && time.Now().After(q.busyUntil)
}

func (q *queue[T]) retrying(key *api.Key) bool {
	item, named := any(cacheKey(key.Ref)).(T)
	_, waits := q.backOff[item]
	return named && key.Kind == q.kind && waits
}
