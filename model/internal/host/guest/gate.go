package guest

import (
	"context"
	"errors"

	"example.com/simrun/model/internal/host/bubble"
	"example.com/simrun/sim"
)

var errDead = errors.New("the process has been killed")

// Phase orders the arrivals of one task within an instant.
type Phase int

// The phases, in the order in which one task and the next with its ID can post them.
const (
	// PhaseResult reports on a call that has returned.
	PhaseResult Phase = iota - 1
	// PhaseGate begins a call.
	PhaseGate
	// PhaseEnd and PhaseBegin are those of the task itself.
	PhaseEnd
	PhaseBegin
)

// Task is a piece of a life's work whose calls follow from one another, such as a
// reconcile. A nil *Task stands for the rest of the life.
type Task struct {
	// ID orders the arrivals of different tasks.
	ID     string
	Thread sim.Thread
	// Cause, unless zero, is what its next call is a consequence of.
	Cause sim.EventID
	// Killed, unless nil, is called by a goroutine that finds the life over at a gate.
	Killed func()
}

// ThreadOf is where a task's steps run.
func (l *Life) ThreadOf(task *Task) sim.Thread {
	if task != nil {
		return task.Thread
	}
	return l.thread
}

// Post is how any goroutine has admit called on the kernel's, without waiting. admit
// may emit events and schedule steps, but must not wake a goroutine. The dead are not
// heard. The task, phase and detail order the arrivals of an instant, if the bubble sorts.
func (l *Life) Post(task *Task, phase Phase, detail string, admit func()) {
	if !l.Alive() {
		return
	}
	key := bubble.Key{Owner: l.name, Phase: int(phase), Detail: detail}
	if task != nil {
		key.Owner = task.ID
	}
	l.Bubble.Post(key, func() {
		if task != nil && task.Cause != 0 {
			l.Kernel.Because(task.Cause)
		}
		if l.Alive() {
			admit()
		}
	})
}

// Gate is a place at which a goroutine waits for the kernel. The zero Gate will do in
// a bubble that does not sort.
type Gate struct {
	// Task, Phase and Detail are as for [Life.Post].
	Task   *Task
	Phase  Phase
	Detail string
	// Heartbeat is set for a periodic call, which leaves the life idle.
	Heartbeat bool
}

// Park is [Life.Post], and then waits until a step calls release, once. That returns
// when every goroutine is blocked again. Park fails if ctx or the life ends first. What
// was posted still happens after ctx has ended, so the caller must not read its results.
func (l *Life) Park(ctx context.Context, g Gate, admit func(release func())) error {
	open := make(chan struct{})
	l.Post(g.Task, g.Phase, g.Detail, func() {
		if !g.Heartbeat {
			l.parked++
		}
		admit(func() { l.release(open, g.Heartbeat) })
	})
	var err error
	select {
	case <-open:
	case <-l.ended:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if l.Alive() {
		return err
	}
	if g.Task != nil && g.Task.Killed != nil {
		g.Task.Killed()
	}
	return errDead
}

func (l *Life) release(open chan<- struct{}, heartbeat bool) {
	if !heartbeat {
		l.parked--
	}
	if l.Alive() {
		close(open)
		l.Bubble.Settle()
	}
}

// Call is [Life.Park] with a step of its own, which a pause of the process holds. The
// step may call release itself, or leave that to a later step of any process.
func (l *Life) Call(ctx context.Context, g Gate, step func(release func())) error {
	return l.Park(ctx, g, func(release func()) {
		l.ThreadOf(g.Task).At(0, func() { step(release) })
	})
}
