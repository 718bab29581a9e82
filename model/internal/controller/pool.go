package controller

import (
	"example.com/simrun/model/internal/api"
	"example.com/simrun/sim"
)

// pool is a controller's worker goroutines. One is made only when all the others
// are busy.
type pool struct {
	host    *Host
	thread  sim.Thread
	limit   int
	pending func() int
	serve   func(*worker)

	started bool
	made    int
	idle    []*worker
	waking  int // workers on their way to take an item
}

// worker is one goroutine. Other actors can run whenever it waits.
type worker struct {
	pool *pool
	co   *sim.Coroutine

	result  api.Object
	err     error
	replied func(api.Object, error)

	// Room for the state of one sync.
	deployment deploymentSync
	pods       []*api.Pod
	sets       []*api.ReplicaSet
}

// init prepares the pool. serve takes one of the pending items and handles it.
func (p *pool) init(host *Host, limit int, pending func() int, serve func(*worker)) {
	*p = pool{host: host, thread: host.Workers.Thread(), limit: limit, pending: pending, serve: serve}
}

func (p *pool) start() {
	p.started = true
	p.wake()
}

// free counts the workers that could take an item.
func (p *pool) free() int { return len(p.idle) + p.limit - p.made }

func (p *pool) wake() {
	for p.started && p.waking < p.pending() && p.free() > 0 {
		p.waking++
		p.thread.After(p.host.Config.Step, p.take().co.Resume)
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
	w.replied = func(result api.Object, err error) {
		w.result, w.err = result, err
		w.co.Resume()
	}
	w.co = p.thread.Coroutine(func(co *sim.Coroutine) {
		for {
			p.waking--
			if p.pending() > 0 {
				p.serve(w)
			}
			p.idle = append(p.idle, w)
			p.wake()
			co.Wait()
		}
	})
	return w
}

// step lets other actors run.
func (w *worker) step() { w.co.Sleep(w.pool.host.Config.Step) }

// call makes a request and waits for the reply.
func (w *worker) call(r api.Request) (api.Object, error) {
	w.pool.host.Client.Call(w.pool.thread, r, w.replied)
	w.co.Wait()
	return w.result, w.err
}

// callAll makes n requests at once and waits for every reply. failed is told of
// each error as it arrives.
func (w *worker) callAll(n int, request func(int) api.Request, failed func(int, error)) {
	left := n
	for i := range n {
		w.pool.host.Client.Call(w.pool.thread, request(i), func(_ api.Object, err error) {
			if err != nil {
				failed(i, err)
			}
			if left--; left == 0 {
				w.co.Resume()
			}
		})
	}
	if n > 0 {
		w.co.Wait()
	}
}
