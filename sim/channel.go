package sim

import "slices"

// Chan is a channel with Go's buffering, and one receiving [Select].
type Chan[T any] struct {
	capacity int
	// items holds the buffer, followed by the values of blocked senders.
	items    []item[T]
	receiver *Select
	handle   func(T)
	room     [1]item[T] // for items, which seldom holds more
}

type item[T any] struct {
	value  T
	cause  EventID
	sender Thread
	sent   func()
}

// Receive makes a channel that s selects on. handle is given each value taken.
func Receive[T any](s *Select, capacity int, handle func(T)) *Chan[T] {
	c := &Chan[T]{capacity: capacity, receiver: s, handle: handle}
	c.items, s.cases = c.room[:0], append(s.cases, c)
	return c
}

// Send sends v, then calls sent if it is not nil: at once if the buffer has
// room, and otherwise as a step of from, once the receiver has made room.
func (c *Chan[T]) Send(from Thread, v T, sent func()) {
	c.items = slices.Grow(c.items, 1)[:len(c.items)+1]
	last := &c.items[len(c.items)-1]
	last.value, last.cause, last.sender, last.sent = v, from.Kernel().cause, from, sent
	c.receiver.wake()
	if len(c.items) <= c.capacity && sent != nil {
		sent()
	}
}

// Len counts the values not yet received, those of blocked senders included.
func (c *Chan[T]) Len() int { return len(c.items) }

func (c *Chan[T]) ready() bool { return len(c.items) > 0 }

func (c *Chan[T]) take() {
	k := c.receiver.thread.Kernel()
	if len(c.items) > c.capacity {
		if blocked := c.items[c.capacity]; blocked.sent != nil {
			k.cause = blocked.cause
			blocked.sender.After(c.receiver.wakeup, blocked.sent)
		}
	}
	value := c.items[0].value
	k.cause = c.items[0].cause
	c.items = c.items[:copy(c.items, c.items[1:])]
	c.handle(value)
}
