package slab

import "testing"

func TestValuesAreZeroAndDistinct(t *testing.T) {
	var s Of[int]
	var values []*int
	for i := range 5 * largestBlock {
		if i%50 == 7 {
			s.Reserve(i)
		}
		v := s.New()
		if *v != 0 {
			t.Fatalf("value %d starts as %d", i, *v)
		}
		*v, values = i+1, append(values, v)
	}
	for i, v := range values {
		if *v != i+1 {
			t.Errorf("value %d was overwritten with %d", i, *v)
		}
	}
}

func TestReserveAllocatesOnce(t *testing.T) {
	const n = 10 * largestBlock
	var s Of[int]
	allocations := testing.AllocsPerRun(5, func() {
		s.Reserve(n)
		for range n {
			*s.New() = 1
		}
	})
	if allocations != 1 {
		t.Errorf("%d values took %v allocations", n, allocations)
	}
}
