package sim

import (
	"math/bits"
	"time"
)

const (
	// horizon is the longest wait that counts as short.
	horizon  = 64 * time.Millisecond
	soonRoom = 64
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
	count uint
	// shutUntil is when soon next takes entries. It shuts for a while on filling
	// up, since the tournament is the quicker for a crowd.
	shutUntil time.Duration
	// restDue is no later than any entry of rest.
	restDue time.Duration
	rest    tournament
}

// firstIfSoon is a short cut to first, for when that is plainly in soon.
func (q *queue) firstIfSoon() (e entry, ok bool) {
	e = q.soon[(q.count-1)%soonRoom]
	return e, q.count > 0 && e.at < q.restDue
}

// first is the earliest entry, or absent. soon says where it is.
func (q *queue) first() (e entry, soon bool) {
	e = q.rest.first()
	q.restDue = e.at
	if q.count > 0 && q.soon[q.count-1].before(e) {
		return q.soon[q.count-1], true
	}
	return e, false
}

// pop removes what first has just returned.
func (q *queue) pop(e entry, soon bool) {
	if soon {
		q.count--
	} else {
		q.rest.pop(e)
	}
}

// push adds an entry for a step that has none, and for which there is room.
func (q *queue) push(now time.Duration, e entry) {
	if now < q.shutUntil || e.at-now > horizon || q.count == soonRoom {
		if q.count == soonRoom {
			q.shutUntil = now + horizon
		}
		q.restDue = min(q.restDue, e.at)
		q.rest.push(e)
		return
	}
	i := q.count
	for q.count++; i > 0; i-- {
		other := q.soon[(i-1)%soonRoom]
		if other.at > e.at || (other.at == e.at && other.rank > e.rank) {
			break
		}
		q.soon[i%soonRoom] = other
	}
	q.soon[i%soonRoom] = e
}
