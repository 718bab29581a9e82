package sim

import (
	"math/bits"
	"time"
)

// entry is a place in the queue. It holds no pointer, so moving one needs no
// write barrier.
type entry struct {
	at   time.Duration // never negative
	tie  uint32
	step int32
}

// before is 1 if a is due before b, else 0. It does not branch: which of two
// children is earlier is a coin toss that a processor cannot predict.
func before(a, b *entry) int {
	_, borrow := bits.Sub64(uint64(a.tie), uint64(b.tie), 0)
	_, borrow = bits.Sub64(uint64(a.at), uint64(b.at), borrow)
	return int(borrow)
}

// queue is a binary min-heap. Most steps schedule a successor, so pop leaves
// the root vacant for the next push, which saves one of two passes.
type queue struct {
	heap   []entry
	vacant bool // heap[0] has been popped
}

// settle fills a vacant root, and reports whether the queue holds anything.
func (q *queue) settle() bool {
	if q.vacant {
		q.fill()
	}
	return len(q.heap) > 0
}

func (q *queue) fill() {
	n := len(q.heap) - 1
	last := q.heap[n]
	q.heap, q.vacant = q.heap[:n], false
	if n > 0 {
		q.sink(last)
	}
}

// pop takes the earliest entry of a settled queue.
func (q *queue) pop() entry {
	q.vacant = true
	return q.heap[0]
}

func (q *queue) push(e entry) {
	if q.vacant {
		q.vacant = false
		q.sink(e)
		return
	}
	q.heap = append(q.heap, e)
	h, i := q.heap, len(q.heap)-1
	for i > 0 && before(&e, &h[(i-1)/2]) == 1 {
		h[i] = h[(i-1)/2]
		i = (i - 1) / 2
	}
	h[i] = e
}

// sink puts e in the root's place and moves it down.
func (q *queue) sink(e entry) {
	h, i := q.heap, 0
	for child := 1; child < len(h); child = 2*i + 1 {
		if child+1 < len(h) {
			child += before(&h[child+1], &h[child])
		}
		if before(&h[child], &e) == 0 {
			break
		}
		h[i], i = h[child], child
	}
	h[i] = e
}
