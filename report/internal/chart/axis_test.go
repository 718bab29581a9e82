package chart

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestAxisStaysLinearWhenThatReadsWell(t *testing.T) {
	var busy []time.Duration
	for at := range 60 {
		busy = append(busy, time.Duration(at)*time.Second)
	}
	if a := newAxis(time.Minute, []time.Duration{20 * time.Second, 30 * time.Second}, busy, 600); a.bent() || a.place(30*time.Second) != 300 {
		t.Errorf("got %+v", a)
	}
}

func TestAxisSqueezesAnIdleTail(t *testing.T) {
	busy := []time.Duration{10 * time.Second, 11 * time.Second, 12 * time.Second, 13 * time.Second}
	if a := newAxis(11*time.Minute, nil, busy, 600); a.place(13*time.Second) < 480 {
		t.Errorf("ten idle minutes take over a fifth of %+v", a)
	}
}

func TestAxisKeepsOrderAndPartsKeys(t *testing.T) {
	const end = 10 * time.Minute
	moment := rapid.Map(rapid.Int64Range(0, int64(end)), func(n int64) time.Duration { return time.Duration(n) })
	rapid.Check(t, func(t *rapid.T) {
		keys := moments(end, rapid.SliceOfN(moment, 0, 15).Draw(t, "keys"))
		a := newAxis(end, keys, rapid.SliceOf(moment).Draw(t, "busy"), 600)
		if !slices.IsSorted(a.places) || a.place(0) != 0 || a.place(end) < 599.9 || a.place(end) > 600.1 {
			t.Fatalf("got %+v", a)
		}
		for i := 1; i < len(keys); i++ {
			if gap := a.place(keys[i]) - a.place(keys[i-1]); gap < keyGap-0.01 {
				t.Fatalf("%v and %v are %v apart", keys[i-1], keys[i], gap)
			}
		}
	})
}
