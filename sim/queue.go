package sim

import (
	"math/bits"
	"time"
)

const (
	// horizon is the longest wait that counts as short.
	horizon  = 64 * time.Millisecond
	soonRoom = 32
)

// entry is a place in the queue. It holds no pointer, so moving one needs no
// write barrier.
type entry struct {
	at time.Duration // never negative
	// rank orders the entries of one time: a tie-breaker in the high half, and the
	// step's index in the low.
	rank uint64
}

var absent = entry{at: Never}

func newEntry(at time.Duration, tie uint32, step int32) entry {
	return entry{at: at, rank: uint64(tie)<<32 | uint64(step)}
}

func (e entry) step() int32 { return int32(e.rank) }

func (e entry) tie() uint32 { return uint32(e.rank >> 32) }

func (e entry) before(other entry) bool {
	_, borrow := bits.Sub64(e.rank, other.rank, 0)
	_, borrow = bits.Sub64(uint64(e.at), uint64(other.at), borrow)
	return borrow != 0
}

// queue orders the steps. Most waits are short and few of those overlap, so they
// go in a sorted list, where they need not pass the many timers that are far off.
// Where an entry is kept has no bearing on the order.
type queue struct {
	// soon[:count] is sorted with the earliest last.
	soon  [soonRoom]entry
	count int
	// shutUntil is when soon next takes entries. It shuts for a while on filling
	// up, since the tournament is the quicker for a crowd.
	shutUntil time.Duration
	rest      tournament
}

// first is the earliest entry, or absent.
func (q *queue) first() entry {
	e := q.rest.first()
	if q.count > 0 && q.soon[q.count-1].before(e) {
		return q.soon[q.count-1]
	}
	return e
}

// pop removes e, which first has just returned.
func (q *queue) pop(e entry) {
	if q.count > 0 && q.soon[q.count-1].rank == e.rank {
		q.count--
	} else {
		q.rest.pop(e)
	}
}

// push adds an entry for a step that has none, and for which there is room.
func (q *queue) push(now time.Duration, e entry) {
	if now < q.shutUntil || e.at-now > horizon {
		q.rest.push(e)
		return
	}
	i := q.count
	if i == soonRoom {
		q.shutUntil = now + horizon
		q.rest.push(e)
		return
	}
	for ; i > 0 && q.soon[i-1].before(e); i-- {
		q.soon[i] = q.soon[i-1]
	}
	q.soon[i] = e
	q.count++
}
