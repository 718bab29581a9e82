package controller

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Pool is a controller's worker goroutines. One is made only when all the others
// are busy.
type Pool struct {
	host    *Host
	thread  sim.Thread
	limit   int
	pending func() int
	newTask func(*Worker) Task

	started bool
	made    int
	idle    []*Worker
	waking  int // workers on their way to take an item
}

// Task is what one worker does with each item that it takes.
type Task interface {
	// Begin takes an item, and does with it what needs no waiting. That spares a
	// switch to the worker's coroutine.
	Begin() Next
	// Finish does the rest.
	Finish()
}

// Next says whether, and when, the second part of a sync follows the first.
type Next uint8

// The ways to go on.
const (
	Done Next = iota
	AtOnce
	AfterOthers // other actors can run in between
)

// Init prepares up to limit workers. pending counts the items that none has taken.
func (p *Pool) Init(host *Host, limit int, pending func() int, newTask func(*Worker) Task) {
	*p = Pool{host: host, thread: host.Workers.Thread(), limit: limit, pending: pending, newTask: newTask}
}

// Start lets the workers take items.
func (p *Pool) Start() {
	p.started = true
	p.Wake()
}

// free counts the workers that could take an item.
func (p *Pool) free() int { return len(p.idle) + p.limit - p.made }

// Wake must be called when an item is added.
func (p *Pool) Wake() {
	for p.started && p.free() > 0 && p.waking < p.pending() {
		p.waking++
		p.thread.After(p.host.Config.Step, p.take().wake)
	}
}

func (p *Pool) take() *Worker {
	if n := len(p.idle) - 1; n >= 0 {
		w := p.idle[n]
		p.idle = p.idle[:n]
		return w
	}
	p.made++
	w := &Worker{Thread: p.thread, pool: p}
	w.task, w.wake = p.newTask(w), w.begin
	w.replied = func(result api.Object, err error) {
		w.result, w.err = result, err
		w.co.Resume()
	}
	w.co = p.thread.Coroutine(func(*sim.Coroutine) {
		w.task.Finish()
		w.rest()
	})
	return w
}

// Worker is one goroutine. Other actors can run whenever it waits.
type Worker struct {
	Thread sim.Thread

	pool *Pool
	task Task
	co   *sim.Coroutine
	wake func()

	result  api.Object
	err     error
	replied func(api.Object, error)

	// writes, unless nil, hears what each create, update and patch has stored.
	writes *ownWrites

	// For CallEach.
	replies  []func(api.Object, error)
	verbs    []spec.RequestVerb
	answered int
}

func (w *Worker) begin() {
	p, next := w.pool, Done
	p.waking--
	if p.pending() > 0 {
		next = w.task.Begin()
	}
	switch next {
	case Done:
		w.rest()
	case AtOnce:
		w.co.Resume()
	case AfterOthers:
		w.Unblock()
	}
}

func (w *Worker) rest() {
	w.pool.idle = append(w.pool.idle, w)
	w.pool.Wake()
}

// Yield lets other actors run.
func (w *Worker) Yield() { w.Sleep(w.pool.host.Config.Step) }

// Sleep waits for a time.
func (w *Worker) Sleep(l sim.Latency) { w.co.Sleep(l) }

// perThousand is about how long upstream takes to list, claim and count a thousand pods.
const perThousand = 1500 * time.Microsecond

// spendOn takes the time of going through some objects, in which more events can gather for the
// next sync. Fewer than a thousand take less than the noise of one request, and so count as none.
func (w *Worker) spendOn(objects int) {
	if took := time.Duration(objects/1000) * perThousand; took > 0 {
		w.Sleep(sim.Latency{Min: took, Max: took})
	}
}

// Block waits until another worker calls Unblock.
func (w *Worker) Block() { w.co.Wait() }

// Unblock has the worker go on, once other actors have had a turn.
func (w *Worker) Unblock() { w.Thread.After(w.pool.host.Config.Step, w.co.Resume) }
