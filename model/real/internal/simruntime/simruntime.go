// Package simruntime controls what package overlay adds to Go's runtime: a bubble whose
// every choice comes from a seed, and processes in it that can be killed and paused.
//
// runtime.GC may be called at any point, and changes nothing that the bubble can see.
package simruntime

import (
	"errors"
	"fmt"
	"strings"
	"unsafe"
)

// control is the runtime's simControl. A tag is a pointer to its simProcess, and an
// owner is a *Process.
type control interface {
	Configure(seed uint64, shuffle bool, onCrash func(owner unsafe.Pointer, panicked any, status int))
	Bubble(f func())
	InBubble() bool
	NewProcess(key uint64, owner unsafe.Pointer) (tag unsafe.Pointer)
	Owner() unsafe.Pointer
	Enter(tag unsafe.Pointer)
	Kill(tag unsafe.Pointer)
	Killed(tag unsafe.Pointer) bool
	Pause(tag unsafe.Pointer)
	Resume(tag unsafe.Pointer) bool
}

//go:linkname api runtime.simAPI
var api any

// overlaid is nil in a program that was built without the overlay.
var overlaid, _ = api.(control)

// ErrDeadlock is Run's error when every goroutine is blocked and no timer is set.
var ErrDeadlock = errors.New("every goroutine of the run is blocked for ever")

// Check fails in a program that was built without the overlay.
func Check() error {
	if overlaid == nil {
		return errors.New("this program was built without its changes to Go's runtime: " +
			"build it with `make real`, and test it with `make -C model/real test`")
	}
	return nil
}

// Options are all that a bubble's behaviour depends on.
type Options struct {
	Seed uint64
	// Shuffle lets the seed order the goroutines that are ready to run. Otherwise they
	// run in the order in which they became ready.
	Shuffle bool
	// OnCrash is called on the goroutine that crashed, so debug.Stack shows where. Its
	// process is already killed, and the goroutine is in none, so OnCrash may block.
	// If it is nil, a crash ends the program as usual.
	OnCrash func(Crash)
}

// A Crash is a panic that nothing recovered, or a call of os.Exit, in a process.
type Crash struct {
	Process *Process
	// Panic is the panic's value, and nil for an exit.
	Panic any
	// Status is what the process would have exited with: 2 after a panic.
	Status int
}

// Run calls body in a testing/synctest bubble, in no process. It returns when body has,
// and every other goroutine is blocked; those are left behind. One Run may be under way
// at a time, and only a program's first replays exactly, as packages keep caches.
func Run(options Options, body func()) (err error) {
	err = Check()
	if err != nil {
		return err
	}
	overlaid.Configure(options.Seed, options.Shuffle, crashHook(options.OnCrash))
	returned := false
	defer func() {
		// The runtime panics when blocked goroutines remain, with a type of its own.
		switch r := recover(); {
		case r == nil:
		case !strings.HasPrefix(fmt.Sprint(r), "deadlock: "):
			panic(r)
		case !returned:
			err = ErrDeadlock
		}
	}()
	overlaid.Bubble(func() {
		body()
		returned = true
	})
	return nil
}

func crashHook(onCrash func(Crash)) func(unsafe.Pointer, any, int) {
	if onCrash == nil {
		return nil
	}
	return func(owner unsafe.Pointer, panicked any, status int) {
		onCrash(Crash{Process: (*Process)(owner), Panic: panicked, Status: status})
	}
}
