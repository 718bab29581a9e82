package controlplane

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"k8s.io/kubernetes/pkg/controller/util/consistency"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// sync is a worker's handling of one item. It implements [guest.Tracer].
type sync struct {
	life *life
	// task.Cause is what its next request follows from: why the item was queued, and
	// then each event that the sync reports.
	task guest.Task
	// requeues is how many times in a row the item had failed before.
	requeues int
	// failure is the event of its first failed request, and refusal the server's first error.
	failure sim.EventID
	refusal error

	// The rest is set only under [follow].
	object spec.Ref
	// basis is the stored version of the Deployment or ReplicaSet that it read, or nil.
	basis api.Object
	// replicas is the spec of the ReplicaSet that it read.
	replicas int
	// rollout is nil unless it has read a Deployment.
	rollout *rollout
}

type syncKey struct{}

type syncHandler = func(ctx context.Context, key string) error

// follow has a controller's syncs carry themselves in their context. read, unless nil,
// is called as each begins, and so sees the caches as it does.
func follow(controller any, q *queue[string], read func(*sync)) {
	field := private[syncHandler](controller, "syncHandler")
	handle := *field
	// awaited is the write for which each object was last put off, which is told once.
	awaited := map[string]string{}
	*field = func(ctx context.Context, key string) error {
		s := q.underWay[key]
		s.object = refOf(q.kind, key)
		if read != nil {
			read(s)
		}
		err := handle(context.WithValue(ctx, syncKey{}, s), key)
		stale, putOff := errors.AsType[*consistency.ConsistencyError](err)
		if putOff && awaited[key] != stale.WroteRV {
			awaited[key] = stale.WroteRV
			s.report(spec.ControllerDeferred, staleNote{s.object, stale})
		}
		return err
	}
}

// report emits an event about the sync's object.
func (s *sync) report(kind spec.Event, note fmt.Stringer) {
	s.life.Post(&s.task, guest.PhaseResult, "", func() {
		event := sim.Emit(s.task.Thread, sim.Kind(kind), s.object.String(), note)
		// Being held back leads to nothing.
		if kind != spec.ExpectationsPending && kind != spec.ControllerDeferred {
			s.task.Cause = event
		}
	})
}

// yield waits for the time of a handoff.
func (s *sync) yield() {
	// Park fails only when its context or the life has ended, and the dead do not run.
	_ = s.life.Park(context.Background(), guest.Gate{Task: &s.task}, func(release func()) {
		s.task.Thread.After(s.life.process.host.Config.Step, release)
	})
}

// trace finds the sync that makes a request. A controller with no syncHandler gives no
// clue, so its request has a sync only if no other is under way.
func (l *life) trace(ctx context.Context, r *rest.Request) (*guest.Task, guest.Tracer) {
	s, _ := ctx.Value(syncKey{}).(*sync)
	if s == nil && len(l.syncs) == 1 {
		s = l.syncs[0]
	}
	if s == nil {
		return nil, nil
	}
	if s.basis != nil && guest.Writes(r) {
		l.bases[r] = s.basis
	}
	return &s.task, s
}

func (l *life) basis(r *rest.Request) api.Object {
	defer delete(l.bases, r)
	return l.bases[r]
}

func (*sync) Sent(string) {}
func (*sync) Arrived()    {}

func (s *sync) Served(response rest.Response) { s.refusal = cmp.Or(s.refusal, response.Err) }

func (s *sync) Failed(event sim.EventID) {
	if s.failure == 0 {
		s.failure = event
	}
}

type staleNote struct {
	object spec.Ref
	*consistency.ConsistencyError
}

func (n staleNote) String() string {
	return fmt.Sprintf("leaves %s alone: its cache of %s is at version %s, short of its own write at %s",
		n.object, n.GroupResource.Resource, n.ReadRV, n.WroteRV)
}
