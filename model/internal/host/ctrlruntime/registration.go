package ctrlruntime

import (
	"time"

	toolscache "k8s.io/client-go/tools/cache"
)

// A registration has the method HasSyncedChecker from client-go v0.36 on. This file
// compiles with or without it, and so cannot name its result, toolscache.DoneChecker.
type registration = toolscache.ResourceEventHandlerRegistration

// checkable has the registration's HasSyncedChecker if there is one, since Go takes the
// method that is embedded least deeply, and otherwise the poller's.
type checkable struct {
	registration
	polling
}

type polling struct{ poller }

// poller stands for the checker of an older client-go.
type poller struct{ handler *handler }

type doneChecker interface{ Done() <-chan struct{} }

func (p poller) HasSyncedChecker() doneChecker { return p }

func (p poller) Done() <-chan struct{} {
	const period = 10 * time.Millisecond
	done := make(chan struct{})
	go func() {
		for p.handler.life.guest.Alive() {
			time.Sleep(period)
			if p.handler.registration.HasSynced() {
				close(done)
				return
			}
		}
	}()
	return done
}

// gatedRegistration counts a handler as synced only when its queue has caught up. It is
// its own Checker.
type gatedRegistration[Checker any] struct {
	registration
	handler *handler
}

// gateRegistration takes from its second argument only the type of a checker.
func gateRegistration[Checker any](h *handler, _ func() Checker) *gatedRegistration[Checker] {
	return &gatedRegistration[Checker]{registration: h.registration, handler: h}
}

func (r *gatedRegistration[_]) HasSynced() bool {
	select {
	case <-r.Done():
		return true
	default:
		return false
	}
}

func (r *gatedRegistration[Checker]) HasSyncedChecker() Checker { return any(r).(Checker) }
func (r *gatedRegistration[_]) Name() string                    { return r.handler.name }
func (r *gatedRegistration[_]) Done() <-chan struct{}           { return r.handler.synced }
func (r *gatedRegistration[_]) ungated() registration           { return r.registration }
