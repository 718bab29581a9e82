package controller

import (
	"iter"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/sim"
)

// pool is a controller's worker goroutines. One is made only when all the others
// are busy.
type pool struct {
	host   *Host
	thread sim.Thread
	limit  int
	job    job

	started bool
	made    int
	idle    []*worker
	waking  int // workers on their way to take an item
}

// job is what a pool's workers do.
type job interface {
	// pending counts the items that no worker has taken.
	pending() int
	// begin takes an item, and does with it what needs no waiting. That spares a
	// switch to the worker's coroutine.
	begin(*worker) sequel
	// serve does the rest.
	serve(*worker)
}

// sequel says when serve follows begin.
type sequel uint8

const (
	never sequel = iota
	atOnce
	afterOthers // other actors can run in between
)

// worker is one goroutine. Other actors can run whenever it waits.
type worker struct {
	pool *pool
	co   *sim.Coroutine
	wake func()

	result  api.Object
	err     error
	replied func(api.Object, error)

	// For callAll.
	replies         []func(api.Object, error)
	awaited, failed int

	// Room for the state of one sync.
	key        *api.Key
	replicaSet replicaSetSync
	deployment deploymentSync
	pods       []*api.Pod
	sets       []*api.ReplicaSet
}

func (p *pool) init(host *Host, limit int, job job) {
	*p = pool{host: host, thread: host.Workers.Thread(), limit: limit, job: job}
}

func (p *pool) start() {
	p.started = true
	p.wake()
}

// free counts the workers that could take an item.
func (p *pool) free() int { return len(p.idle) + p.limit - p.made }

func (p *pool) wake() {
	for p.started && p.free() > 0 && p.waking < p.job.pending() {
		p.waking++
		p.thread.After(p.host.Config.Step, p.take().wake)
	}
}

func (p *pool) take() *worker {
	if n := len(p.idle) - 1; n >= 0 {
		w := p.idle[n]
		p.idle = p.idle[:n]
		return w
	}
	p.made++
	w := &worker{pool: p}
	w.wake = w.begin
	w.replied = func(result api.Object, err error) {
		w.result, w.err = result, err
		w.co.Resume()
	}
	w.co = p.thread.Coroutine(func(*sim.Coroutine) {
		p.job.serve(w)
		w.rest()
	})
	return w
}

func (w *worker) begin() {
	p, next := w.pool, never
	if p.waking--; p.job.pending() > 0 {
		next = p.job.begin(w)
	}
	switch next {
	case never:
		w.rest()
	case atOnce:
		w.co.Resume()
	case afterOthers:
		p.thread.After(p.host.Config.Step, w.co.Resume)
	}
}

func (w *worker) rest() {
	w.pool.idle = append(w.pool.idle, w)
	w.pool.wake()
}

// step lets other actors run.
func (w *worker) step() { w.co.Sleep(w.pool.host.Config.Step) }

// call makes a request and waits for the reply.
func (w *worker) call(r api.Request) (api.Object, error) {
	w.pool.host.Client.Call(w.pool.thread, r, w.replied)
	w.co.Wait()
	return w.result, w.err
}

// callAll makes n requests at once. It yields each failure as it arrives, with
// the number of its request, and ends after the last reply. Do not break out of it.
func (w *worker) callAll(n int, request func(int) api.Request) iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		for i := range n {
			w.pool.host.Client.Call(w.pool.thread, request(i), w.replyTo(i))
		}
		for w.awaited = n; w.awaited > 0; {
			if w.co.Wait(); w.err != nil {
				yield(w.failed, w.err)
			}
		}
	}
}

// replyTo is the handler of the reply to one request of a callAll.
func (w *worker) replyTo(i int) func(api.Object, error) {
	if i == len(w.replies) {
		w.replies = append(w.replies, func(_ api.Object, err error) {
			if w.awaited--; err != nil || w.awaited == 0 {
				w.failed, w.err = i, err
				w.co.Resume()
			}
		})
	}
	return w.replies[i]
}
