package controlplane

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"k8s.io/client-go/kubernetes"
	clientrest "k8s.io/client-go/rest"
	"k8s.io/client-go/util/flowcontrol"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/model/real/internal/world"
	"example.com/simrun/scenarios/spec"
)

// process is the scheduler, a controller or the manager, over all of its lives.
type process struct {
	plane *plane
	name  string
	// parts is empty for the manager, which only keeps the shared informers.
	parts   []*component
	host    *controller.Host
	program *world.Program
	// hidden has the feeds that no fault can name.
	hidden map[spec.Resource]*api.Feed
}

// life implements [controller.Controller].
type life struct {
	*world.Life
	process *process
	plane   *plane
	// own is the informers that it runs itself, which may be none.
	own *informerSet
	// built is set once every part has been constructed, and backlogs is complete.
	built    bool
	backlogs []backlog
	// syncs is those under way, and bases the Basis of each of their writes that is yet to be sent.
	syncs []*sync
	bases map[*rest.Request]api.Object
	// throttled counts the requests that are waiting for a client's rate limiter.
	throttled int
	// throttledSince is the time up to which their wait has been reported.
	throttledSince time.Time
}

// backlog is work that a component has yet to do.
type backlog interface {
	// served reports whether its workers have started, which they do once the caches have filled.
	served() bool
	// done reports whether nothing is under way, or soon to be.
	done() bool
	retrying(*api.Key) bool
}

// chore is a backlog that is read off the caches. It reports whether work is left.
type chore func() bool

func (chore) served() bool           { return true }
func (c chore) done() bool           { return !c() }
func (chore) retrying(*api.Key) bool { return false }

func (p *process) start(bool) controller.Controller {
	l := &life{process: p, plane: p.plane, bases: map[*rest.Request]api.Object{}}
	both := newGoroutines(p.program, p.host)
	l.Life = both.main
	both.main.OnLog, both.workers.OnLog = l.logged, l.logged
	l.own = &informerSet{life: l, wanted: make(chan struct{}, 1)}
	if p.name == spec.ControllerManager {
		p.plane.shared = l.own
	}
	runners := make(chan runner, len(p.parts))
	both.workers.Go(func(ctx context.Context) {
		for run := range runners {
			go run(ctx)
		}
	})
	l.Go(func(ctx context.Context) { l.main(ctx, runners) })
	return l
}

func (l *life) main(ctx context.Context, workers chan<- runner) {
	for _, part := range l.process.parts {
		run, err := part.build(ctx, l)
		if err != nil {
			panic(fmt.Errorf("cannot construct %s: %w", l.process.name, err))
		}
		workers <- run
	}
	l.built = true
	l.startInformers()
	l.own.serve(ctx)
}

// config is that of a client with a rate limit of its own.
func (l *life) config(transport http.RoundTripper, qps float32, burst int32) *clientrest.Config {
	config := l.ClientConfig(transport, qps, int(burst))
	config.RateLimiter = throttle{flowcontrol.NewTokenBucketRateLimiter(qps, int(burst)), l}
	return config
}

// transport is for every request but an informer's.
func (l *life) transport() http.RoundTripper {
	return &guest.Transport{Life: l.Life.Life, Trace: l.trace, Basis: l.basis}
}

// controllerConfig is what the manager gives each of its controllers.
func (l *life) controllerConfig() *clientrest.Config {
	limits := l.plane.config.Generic.ClientConnection
	return l.config(l.transport(), limits.QPS, limits.Burst)
}

func (l *life) client() kubernetes.Interface {
	return kubernetes.NewForConfigOrDie(l.controllerConfig())
}

// throttle counts the requests that a rate limiter holds up.
type throttle struct {
	flowcontrol.RateLimiter
	life *life
}

func (t throttle) Wait(ctx context.Context) error {
	l := t.life
	if l.throttled == 0 {
		l.throttledSince = time.Now()
	}
	l.throttled++
	err := t.RateLimiter.Wait(ctx)
	l.throttled--
	l.plane.Throttled(time.Since(l.throttledSince))
	l.throttledSince = time.Now()
	return err
}

func (l *life) Caches() []api.Cache { return l.own.caches }

func (l *life) Current() bool {
	return l.built && l.Life.Current() && !slices.ContainsFunc(l.backlogs, func(b backlog) bool { return !b.served() })
}

func (l *life) Idle() bool {
	return l.throttled == 0 && l.Life.Idle() && l.Current() && !slices.ContainsFunc(l.backlogs, func(b backlog) bool { return !b.done() })
}

func (l *life) Retrying(key *api.Key) bool {
	return slices.ContainsFunc(l.backlogs, func(b backlog) bool { return b.retrying(key) })
}
