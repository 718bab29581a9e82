package page

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"
)

// budget counts the bytes of JSON that a part of a page may still take.
type budget struct {
	left int
	err  error
}

// buy encodes v and pays for it. It returns nil if v costs too much.
func buy[T any](b *budget, v T) json.RawMessage {
	encoded, err := json.Marshal(v)
	if err != nil {
		b.err = err
	}
	if len(encoded) >= b.left {
		return nil
	}
	b.left -= len(encoded) + len(",")
	return encoded
}

// owe encodes v even if it costs too much, and pays what it can.
func owe[T any](b *budget, v T) json.RawMessage {
	encoded, err := json.Marshal(v)
	b.left, b.err = max(b.left-len(encoded)-len(","), 0), cmp.Or(b.err, err)
	return encoded
}

// spend lets fn use up to a fraction of what is left.
func (b *budget) spend(fraction float64, fn func(*budget)) {
	allowance := int(float64(b.left) * fraction)
	part := budget{left: allowance}
	fn(&part)
	b.left -= allowance - part.left
	b.err = cmp.Or(b.err, part.err)
}

// point is a value that holds from At until the next point.
type point[V any] struct {
	At    time.Duration `json:"at"`
	Value V             `json:"value"`
}

// track is a value over time. A long one is cut, and is then known only from
// From to To.
type track[V any] struct {
	From   time.Duration `json:"from"`
	To     time.Duration `json:"to"`
	Points []point[V]    `json:"points"`
	cut    bool
}

// scope says which part of a long track to keep.
type scope struct {
	focus, end time.Duration
	points     int
}

// newTrack keeps the items nearest the focus.
func newTrack[T, V any](s scope, items []T, at func(T) time.Duration, value func(T) V) track[V] {
	centre, _ := slices.BinarySearchFunc(items, s.focus, func(item T, t time.Duration) int { return cmp.Compare(at(item), t) })
	from := max(min(centre-s.points/2, len(items)-s.points), 0)
	to := min(from+s.points, len(items))
	t := track[V]{To: s.end, Points: make([]point[V], 0, to-from), cut: to-from < len(items)}
	for _, item := range items[from:to] {
		t.Points = append(t.Points, point[V]{at(item), value(item)})
	}
	if from > 0 {
		t.From = at(items[from])
	}
	if to < len(items) {
		t.To = at(items[to]) - 1
	}
	return t
}
