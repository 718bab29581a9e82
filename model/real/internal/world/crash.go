package world

import (
	"fmt"
	"runtime/debug"
	"strings"

	"example.com/simrun/model/internal/host/bubble"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/model/real/internal/simruntime"
)

// Crashed is called on the goroutine that has panicked or exited. A panic of our own
// code says nothing about Kubernetes, so it ends the run with no verdict.
func (w *World) Crashed(c simruntime.Crash) {
	l, how := w.lives[c.Process], fmt.Sprintf("exited with status %d", c.Status)
	if c.Panic != nil {
		how = fmt.Sprintf("panicked (%v)", c.Panic)
	}
	site, found := origin(c.Panic != nil)
	if l == nil || !found || ours(site.Function) {
		panic("the engine itself " + how)
	}
	w.writeLog(l.name, "F", how+"\n"+string(debug.Stack()))
	w.Bubble.Post(bubble.Key{}, func() { w.stage.Crashed(truth.Crash{Process: l.name, How: how, Site: site.String()}) })
}

// origin is the call that began a crash: the first of Kubernetes' below the runtime's
// handling of it or, for a panic, one of ours that comes before that.
func origin(panicked bool) (Site, bool) {
	below := false
	return Caller(func(function string) bool {
		below = below || strings.HasPrefix(function, "runtime.")
		return below && (InKubernetes(function) || (panicked && ours(function)))
	})
}

func ours(function string) bool { return strings.HasPrefix(function, "example.com/simrun/") }
