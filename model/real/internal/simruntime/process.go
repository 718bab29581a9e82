package simruntime

import (
	"hash/fnv"
	"unsafe"
)

// A Process is the goroutines that stand for one life of one program. A goroutine is in
// the process of the one that started it, or that made its time.AfterFunc timer.
// Processes are for the goroutines of a bubble only.
//
// A goroutine is stopped only where it blocks, so it takes a lock with it only if it
// blocks while holding one. Code that processes share, such as a log sink, must not.
// A stopped goroutine that was waiting on a channel still takes one value from it.
type Process struct {
	key string
	tag unsafe.Pointer
}

// NewProcess returns a process with no goroutines. Its random draws depend on the run's
// seed and on key alone, so each life of a program needs a key of its own.
func NewProcess(key string) *Process {
	mustBeInBubble()
	hash := fnv.New64a()
	hash.Write([]byte(key))
	p := &Process{key: key}
	p.tag = overlaid.NewProcess(hash.Sum64(), unsafe.Pointer(p))
	return p
}

// Current returns the caller's process, or nil if it is in none.
func Current() *Process { return (*Process)(overlaid.Owner()) }

// Enter moves the caller into p, or out of any process if p is nil, and returns where it
// was. If p is killed or paused, the caller stops here. So engine code that a process
// calls, and that must not be cut short, begins:
//
//	defer simruntime.Enter(simruntime.Enter(nil))
func Enter(p *Process) (previous *Process) {
	mustBeInBubble()
	previous = Current()
	var tag unsafe.Pointer
	if p != nil {
		tag = p.tag
	}
	overlaid.Enter(tag)
	return previous
}

// Key returns what NewProcess was given.
func (p *Process) Key() string { return p.key }

// Go runs f on a new goroutine of p.
func (p *Process) Go(f func()) {
	defer Enter(Enter(nil)) // or the goroutine would die with the caller's process
	go func() {
		Enter(p)
		f()
	}()
}

// Kill is SIGKILL: p's goroutines never run again, not even their deferred calls, and
// count as durably blocked. Their memory is never freed.
func (p *Process) Kill() {
	mustBeInBubble()
	overlaid.Kill(p.tag)
}

// Killed reports whether p was killed or has crashed.
func (p *Process) Killed() bool { return overlaid.Killed(p.tag) }

// Pause is SIGSTOP: p's goroutines are held as they become ready, and the clock goes on.
func (p *Process) Pause() {
	mustBeInBubble()
	overlaid.Pause(p.tag)
}

// Resume is SIGCONT. It reports whether any goroutine was held, and is now ready to run.
func (p *Process) Resume() bool {
	mustBeInBubble()
	return overlaid.Resume(p.tag)
}

func mustBeInBubble() {
	if overlaid == nil || !overlaid.InBubble() {
		panic("simruntime: processes exist only inside Run")
	}
}
