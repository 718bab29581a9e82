package api

import (
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"example.com/simrun/model/internal/seeded"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

func TestMain(m *testing.M) { seeded.Main(m, 200) }

func TestMapAgreesWithGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		store, want := NewStore(sim.New(sim.Seed(1), nil), true), map[*Key]int{}
		var got Map[int]
		for value := range 100 {
			key := store.Key(spec.Ref{
				Kind: spec.Kind(strconv.Itoa(rapid.IntRange(0, 9).Draw(t, "kind"))),
				Name: strconv.Itoa(rapid.IntRange(0, 20).Draw(t, "name")),
			})
			if got.Get(key) != want[key] {
				t.Fatalf("%s has %d, want %d", key.Path, got.Get(key), want[key])
			}
			if rapid.Bool().Draw(t, "store") {
				*got.At(key), want[key] = value, value
			}
		}
	})
}
