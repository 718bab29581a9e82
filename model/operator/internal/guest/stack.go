package guest

import (
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

// maxFrames is how much of a stack is searched.
const maxFrames = 128

var (
	ownPackage = reflect.TypeFor[life]().PkgPath() + "."
	// libraries begins the name of each function between a user's call and a gate.
	libraries = []string{ownPackage, "runtime.", "internal/", "net/http.", "k8s.io/client-go/", "k8s.io/apimachinery/", "sigs.k8s.io/controller-runtime/"}
)

func callers() iter.Seq[runtime.Frame] {
	return func(yield func(runtime.Frame) bool) {
		var pcs [maxFrames]uintptr
		frames := runtime.CallersFrames(pcs[:runtime.Callers(1, pcs[:])])
		for frame, more := frames.Next(); more && yield(frame); {
			frame, more = frames.Next()
		}
	}
}

// userSite is the file and line of the user's nearest frame, or empty.
func userSite() string {
	for frame := range callers() {
		if !slices.ContainsFunc(libraries, func(prefix string) bool { return strings.HasPrefix(frame.Function, prefix) }) {
			return fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line)
		}
	}
	return ""
}

// site is userSite, which only a recorded run pays for.
func (l *life) site() string {
	if l.Kernel.Trace() == nil {
		return ""
	}
	return userSite()
}

// onWorker reports whether the caller is a controller's own goroutine, rather than
// one that its reconciler started and may be waiting for.
func onWorker() bool {
	for frame := range callers() {
		if frame.Function == ownPackage+"(*gatedReconciler).Reconcile" {
			return true
		}
	}
	return false
}

// Panic is a recovered panic.
type Panic struct{ Value, Site string }

// newPanic must be called while the stack is still that of the panic.
func newPanic(value any) Panic { return Panic{Value: fmt.Sprint(value), Site: userSite()} }

func (p Panic) String() string { return at("panicked: "+p.Value, p.Site) }

// panicked reports what recover returned, unless that is nil.
func (l *life) panicked(r *Reconcile, value any) {
	if value != nil {
		p := newPanic(value)
		l.post(r, phaseGate, p.Value, func() { l.Observer.Panicked(l.Process, r, p) })
	}
}

// catchPanics hears of the panics that controllers with no gate recover from.
var catchPanics = sync.OnceFunc(func() {
	utilruntime.PanicHandlers = append(utilruntime.PanicHandlers, func(ctx context.Context, value any) {
		if l, ok := ctx.Value(lifeKey{}).(*life); ok {
			l.panicked(nil, value)
		}
	})
})
