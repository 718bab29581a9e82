// Package slab allocates small values in blocks. That is cheaper than one at a
// time, and keeps values that are used together side by side in memory. A block
// lives as long as any of its values does.
package slab

const (
	firstBlock   = 2
	largestBlock = 16
)

// Of hands out zero values of T. Its own zero value is ready for use.
type Of[T any] struct {
	free  []T
	block int // the size of the latest block
}

// Reserve puts the next n values in one block.
func (s *Of[T]) Reserve(n int) {
	if len(s.free) < n {
		s.free = make([]T, n)
	}
}

// New is new(T).
func (s *Of[T]) New() *T {
	if len(s.free) == 0 {
		s.block = min(max(2*s.block, firstBlock), largestBlock)
		s.free = make([]T, s.block)
	}
	value := &s.free[0]
	s.free = s.free[1:]
	return value
}

// Copy is new(*value).
func (s *Of[T]) Copy(value *T) *T {
	c := s.New()
	*c = *value
	return c
}
