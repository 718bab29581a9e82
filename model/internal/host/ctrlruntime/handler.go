package ctrlruntime

import (
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// informer is a real informer whose handlers are called by the kernel.
type informer struct {
	cache.Informer
	life     *life
	name     string
	resource spec.Resource
	added    atomic.Int32
}

func (i *informer) AddEventHandler(h toolscache.ResourceEventHandler) (registration, error) {
	return i.AddEventHandlerWithOptions(h, toolscache.HandlerOptions{})
}

func (i *informer) AddEventHandlerWithResyncPeriod(h toolscache.ResourceEventHandler, period time.Duration) (registration, error) {
	return i.AddEventHandlerWithOptions(h, toolscache.HandlerOptions{ResyncPeriod: &period})
}

func (i *informer) AddEventHandlerWithOptions(inner toolscache.ResourceEventHandler, options toolscache.HandlerOptions) (registration, error) {
	h := &handler{
		life: i.life, inner: inner, resource: i.resource,
		name: fmt.Sprint(i.name, " handler ", i.added.Add(1)), synced: make(chan struct{}),
	}
	var err error
	h.registration, err = i.Informer.AddEventHandlerWithOptions(h, options)
	if err != nil {
		return nil, err
	}
	checker := checkable{h.registration, polling{poller{h}}}.HasSyncedChecker
	go h.awaitSync(checker().Done())
	return gateRegistration(h, checker), nil
}

func (i *informer) RemoveEventHandler(r registration) error {
	if gated, ok := r.(interface{ ungated() registration }); ok {
		r = gated.ungated()
	}
	return i.Informer.RemoveEventHandler(r)
}

// handler queues an informer's notifications, and passes them on one at a time.
// It never holds up the informer, which walks a map after a list or for a resync:
// the notifications of one instant are sorted by their objects' names.
type handler struct {
	life         *life
	inner        toolscache.ResourceEventHandler
	registration registration
	name         string
	resource     spec.Resource
	// synced is closed once inner has heard of the first list.
	synced chan struct{}

	// queue and busy belong to the kernel's goroutine.
	queue []notification
	busy  bool
}

type notification struct {
	cause sim.EventID
	call  func()
}

func (h *handler) OnAdd(object any, initial bool) {
	h.notify(object, func() { h.inner.OnAdd(object, initial) })
}

func (h *handler) OnUpdate(old, updated any) {
	h.notify(updated, func() { h.inner.OnUpdate(old, updated) })
}

func (h *handler) OnDelete(object any) {
	h.notify(object, func() { h.inner.OnDelete(object) })
}

func (h *handler) notify(object any, call func()) {
	key, _ := toolscache.DeletionHandlingMetaNamespaceKeyFunc(object) // The informer has keyed it already.
	h.life.post(nil, guest.PhaseGate, h.name+" "+key, func() { h.enqueue(call) })
}

func (h *handler) awaitSync(listed <-chan struct{}) {
	select {
	case <-listed:
		h.life.post(nil, guest.PhaseEnd, h.name, func() { h.enqueue(func() { close(h.synced) }) })
	case <-h.life.guest.Ended():
	}
}

func (h *handler) enqueue(call func()) {
	l := h.life
	if !slices.Contains(l.handlers, h) {
		l.handlers = append(l.handlers, h)
	}
	h.queue = append(h.queue, notification{l.Kernel.Cause(), call})
	if !h.busy {
		h.next()
	}
}

func (h *handler) next() {
	h.busy = len(h.queue) > 0
	if !h.busy {
		return
	}
	l, first := h.life, h.queue[0]
	h.queue = h.queue[1:]
	l.Kernel.Because(first.cause)
	h.consumer().After(l.host.Config.Step, func() {
		go func() {
			defer l.post(nil, guest.PhaseEnd, h.name, h.next)
			defer func() { l.panicked(nil, recover()) }()
			first.call()
		}()
		l.Bubble.Settle()
	})
}

func (h *handler) consumer() sim.Thread { return h.life.host.Feed(h.resource).Consumer.Thread() }
