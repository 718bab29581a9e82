package ctrlruntime

import (
	"context"
	"fmt"
	"sync"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/klog/v2"

	"example.com/simrun/model/internal/host/guest"
)

// Panic is a recovered panic.
type Panic struct{ Value, Site string }

// newPanic must be called while the stack is still that of the panic.
func (w *World) newPanic(value any) Panic { return Panic{Value: fmt.Sprint(value), Site: w.Site()} }

// safely makes an error of a panic.
func (w *World) safely(fn func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("it %s", w.newPanic(r))
		}
	}()
	return fn()
}

func (p Panic) String() string { return guest.WithSite("panicked: "+p.Value, p.Site) }

// panicked reports what recover returned, unless that is nil.
func (l *life) panicked(r *Reconcile, value any) {
	if value != nil {
		p := l.newPanic(value)
		l.post(r, guest.PhaseGate, p.Value, func() { l.Observer.Panicked(l.Process, r, p) })
	}
}

// catchPanics hears of the panics that HandleCrash, and controllers with no gate, recover from.
var catchPanics = sync.OnceFunc(func() {
	utilruntime.PanicHandlers = append(utilruntime.PanicHandlers, func(ctx context.Context, value any) {
		if l, ok := ctx.Value(lifeKey{}).(*life); ok {
			l.panicked(nil, value)
		} else if sink, ok := klog.Background().GetSink().(*logSink); ok {
			p := sink.world.newPanic(value)
			sink.post(p.Value, func(l *life) { l.Observer.Panicked(l.Process, nil, p) })
		}
	})
})
