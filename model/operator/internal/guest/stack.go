package guest

import (
	"bytes"
	"context"
	"fmt"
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

// userSite is the file and line of the user's nearest frame, or empty.
func userSite() string {
	var pcs [maxFrames]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(1, pcs[:])])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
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

type goroutineID string

// goroutine identifies the caller's, by the first line of its stack.
func goroutine() goroutineID {
	var header [32]byte
	id, _, _ := bytes.Cut(header[:runtime.Stack(header[:], false)], []byte("["))
	return goroutineID(id)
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
