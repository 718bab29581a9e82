package sim

import "iter"

// Coroutine is straight-line code that waits. Each stretch between two waits
// runs within one step. Starting one costs far more than a step, so it suits a
// long-lived worker rather than a single task.
type Coroutine struct {
	thread Thread
	yield  func(struct{}) bool
	stop   func()
	// Resume continues the coroutine until it next waits. Use it as a step, or
	// call it from one.
	Resume func()
}

// unwind is the panic that ends a coroutine which is waiting.
type unwind struct{}

// Coroutine prepares body to run on t. It starts at the first Resume.
func (t Thread) Coroutine(body func(*Coroutine)) *Coroutine {
	c := &Coroutine{thread: t}
	next, stop := iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if r := recover(); r != nil && r != (unwind{}) {
				panic(r)
			}
		}()
		c.yield = yield
		growStack(0)
		body(c)
	})
	c.stop, c.Resume = stop, func() { next() }
	k := t.Kernel()
	k.coroutines = append(k.reapCoroutines(), c)
	return c
}

// growStack gives a new goroutine the stack that a worker needs, while there is
// still nothing on it to copy.
//
//go:noinline
func growStack(i int) byte {
	var frame [3 << 10]byte
	return frame[i]
}

// reapCoroutines ends those of killed processes, and returns the rest.
func (k *Kernel) reapCoroutines() []*Coroutine {
	live := k.coroutines[:0]
	for _, c := range k.coroutines {
		if c.thread.Alive() {
			live = append(live, c)
		} else {
			c.stop()
		}
	}
	return live
}

// Wait suspends the coroutine until Resume is called. If the process is killed
// first, Wait does not return.
func (c *Coroutine) Wait() {
	if !c.yield(struct{}{}) {
		panic(unwind{})
	}
}

// Sleep waits for a duration drawn from l.
func (c *Coroutine) Sleep(l Latency) {
	c.thread.After(l, c.Resume)
	c.Wait()
}
