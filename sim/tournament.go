package sim

import "math/bits"

// tournament is a tree with one leaf for each step. Unlike a heap's, the
// path of an update is known in advance, so the processor neither waits for one
// load to find the next nor has a branch to guess.
type tournament struct {
	// tree[1] is the earliest entry, and tree[i] the earlier of tree[2i] and tree[2i+1].
	tree []entry
	// popped, unless zero, is a leaf that has been taken but not yet cleared. Most
	// steps schedule a successor into the same leaf, which saves one of two updates.
	popped int
}

// leaves lists the entries, with absent ones between.
func (q *tournament) leaves() []entry {
	q.settle()
	return q.tree[len(q.tree)/2:]
}

func (q *tournament) settle() {
	if q.popped != 0 {
		q.update(q.popped, absent)
		q.popped = 0
	}
}

// first is the earliest entry, or absent.
func (q *tournament) first() entry {
	q.settle()
	return q.tree[1]
}

// pop removes e, which first has just returned.
func (q *tournament) pop(e entry) { q.popped = len(q.tree)/2 + int(e.step()) }

// push adds an entry for a step that has none, and for which there is room.
func (q *tournament) push(e entry) {
	leaf := len(q.tree)/2 + int(e.step())
	if leaf == q.popped {
		q.popped = 0
	}
	q.update(leaf, e)
}

func (q *tournament) update(leaf int, e entry) {
	tree, at, rank := q.tree, e.at, e.rank
	tree[leaf] = e
	for i := uint(leaf); i > 1; {
		rival := &tree[i^1]
		rivalAt, rivalRank := rival.at, rival.rank
		_, borrow := bits.Sub64(rivalRank, rank, 0)
		if _, borrow = bits.Sub64(uint64(rivalAt), uint64(at), borrow); borrow != 0 {
			at, rank = rivalAt, rivalRank // conditional moves, not a branch
		}
		i /= 2
		tree[i] = entry{at, rank}
	}
}

// room is how many steps have a leaf.
func (q *tournament) room() int { return len(q.tree) / 2 }

// resize makes room for so many steps, which must be a power of two.
func (q *tournament) resize(steps int) {
	old := q.leaves()
	q.tree = make([]entry, 2*steps)
	for i := steps + copy(q.tree[steps:], old); i < len(q.tree); i++ {
		q.tree[i] = absent
	}
	for i := steps - 1; i > 0; i-- {
		if q.tree[i] = q.tree[2*i]; q.tree[2*i+1].before(q.tree[i]) {
			q.tree[i] = q.tree[2*i+1]
		}
	}
}
