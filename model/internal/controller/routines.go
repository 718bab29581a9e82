package controller

import (
	"example.com/simrun/sim"
)

// Routines runs work that comes from timers and not from a queue, each piece as a
// goroutine would. They are among the process's workers.
type Routines struct {
	pool    Pool
	waiting []routine
	running int
}

type routine struct {
	run   func(*Worker)
	cause sim.EventID
}

// Init lets up to limit pieces run at once.
func (r *Routines) Init(host *Host, limit int) {
	r.pool.Init(host, limit, func() int { return len(r.waiting) }, func(w *Worker) Task { return &routineTask{routines: r, worker: w} })
	r.pool.Start()
}

// Go has a worker call run.
func (r *Routines) Go(run func(*Worker)) {
	r.waiting = append(r.waiting, routine{run, r.pool.thread.Kernel().Cause()})
	r.pool.Wake()
}

// Idle reports whether nothing is waiting or running.
func (r *Routines) Idle() bool { return len(r.waiting) == 0 && r.running == 0 }

type routineTask struct {
	routines *Routines
	worker   *Worker
	routine
}

func (t *routineTask) Begin() Next {
	r := t.routines
	t.routine, r.waiting = r.waiting[0], r.waiting[1:]
	r.running++
	t.worker.Thread.Kernel().Because(t.cause)
	return AtOnce
}

func (t *routineTask) Finish() {
	t.run(t.worker)
	t.routines.running--
}
