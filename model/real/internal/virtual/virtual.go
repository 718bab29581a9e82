// Package virtual readies a program for Kubernetes' own code, and runs its one bubble.
//
// Upstream expects each component to have a program to itself, and the real clock. Here
// several share one, so what they would share is mended first.
package virtual

import (
	"errors"
	"sync/atomic"

	"github.com/go-logr/logr"

	"example.com/simrun/model/real/internal/simruntime"
)

// Options are all that a run's behaviour depends on.
type Options struct {
	simruntime.Options
	// Release is one of Releases.
	Release Release
	// Log gets all that goes to klog, on the caller's goroutine and sometimes under
	// klog's lock, so it must not block. The zero Logger discards it.
	Log logr.Logger
	// Verbosity is the -v of calls to klog.V. A contextual call asks Log's sink.
	Verbosity int
}

var used atomic.Bool

// Run calls body in the program's only bubble, in no process. It returns when body has,
// and every other goroutine is blocked. The program should then exit: it cannot Run again.
func Run(options Options, body func()) error {
	err := simruntime.Check()
	if err != nil {
		return err
	}
	if used.Swap(true) {
		return errors.New("a program can play only one run of Kubernetes")
	}
	err = redirectLogs(options.Log, options.Verbosity)
	if err != nil {
		return err
	}
	mendGlobals()
	var refused error
	err = simruntime.Run(options.Options, func() {
		mendChannels()
		refused = emulate(options.Release) // it logs, and so must see the virtual clock
		if refused == nil {
			body()
		}
	})
	return errors.Join(refused, err)
}
