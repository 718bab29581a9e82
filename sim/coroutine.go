package sim

import (
	"iter"
	"slices"
)

// Coroutine is straight-line code that waits. Each stretch between two waits
// runs within one step, and costs about as much as two more.
type Coroutine struct {
	thread Thread
	body   func(*Coroutine)
	stack  *stack // nil unless the body is under way
	// Resume continues the body until it next waits, or starts it afresh if it is
	// not under way. Use it as a step, or call it from one.
	Resume func()
}

// stack is a goroutine that runs one body after another. Making one costs far
// more than a step, so a kernel's coroutines share them.
type stack struct {
	user  *Coroutine // nil while it is free
	next  func() (struct{}, bool)
	yield func(struct{}) bool
	stop  func()
}

// unwind is the panic that ends a body which is waiting.
type unwind struct{}

// Coroutine prepares body to run on t. It starts at the first Resume.
func (t Thread) Coroutine(body func(*Coroutine)) *Coroutine {
	c := &Coroutine{thread: t, body: body}
	c.Resume = func() {
		if c.stack == nil {
			c.stack = t.Kernel().freeStack()
			c.stack.user = c
		}
		c.stack.next()
	}
	return c
}

// freeStack finds a stack or, once it has ended those of killed processes, makes one.
func (k *Kernel) freeStack() *stack {
	for _, s := range k.stacks {
		if s.user == nil {
			return s
		}
	}
	k.stacks = slices.DeleteFunc(k.stacks, func(s *stack) bool {
		dead := !s.user.thread.Alive()
		if dead {
			s.stop()
		}
		return dead
	})
	s := &stack{}
	s.next, s.stop = iter.Pull(s.run)
	k.stacks = append(k.stacks, s)
	return s
}

func (s *stack) run(yield func(struct{}) bool) {
	defer func() {
		if r := recover(); r != nil && r != (unwind{}) {
			panic(r)
		}
	}()
	s.yield = yield
	growStack(0)
	for more := true; more; more = yield(struct{}{}) {
		s.user.body(s.user)
		s.user.stack, s.user = nil, nil
	}
}

// growStack gives a new goroutine the stack that a worker needs, while there is
// still nothing on it to copy.
//
//go:noinline
func growStack(i int) byte {
	var frame [3 << 10]byte
	return frame[i]
}

// Wait suspends the coroutine until Resume is called. If the process is killed
// first, Wait does not return.
func (c *Coroutine) Wait() {
	if !c.stack.yield(struct{}{}) {
		panic(unwind{})
	}
}

// Sleep waits for a duration drawn from l.
func (c *Coroutine) Sleep(l Latency) {
	c.thread.After(l, c.Resume)
	c.Wait()
}
