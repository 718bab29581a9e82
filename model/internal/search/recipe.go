package search

import (
	"slices"

	"example.com/simrun/model/internal/search/generate"
)

// recipe is the draws from which the generator made a trial.
type recipe struct {
	options *generate.Options
	draws   []int
}

// follow makes the trial. If the generator wants more draws, they come from dice.
func (r recipe) follow(dice generate.Source) Trial {
	t := &tape{draws: r.draws, dice: dice}
	s := generate.Scenario(t, *r.options)
	return Trial{Scenario: s, Seed: s.Seed, recipe: recipe{r.options, t.draws}}
}

// Varied is a trial that begins as this one does, and goes on afresh from some draw. The
// generator must have made this one.
func (t Trial) Varied(dice generate.Source) Trial {
	r := t.recipe
	r.draws = slices.Clone(r.draws[:dice.IntN(len(r.draws))])
	return r.follow(dice)
}

// tape implements [generate.Source]. It plays its draws, and then records new ones.
type tape struct {
	draws []int
	next  int
	dice  generate.Source
}

func (t *tape) IntN(n int) int {
	if t.next == len(t.draws) {
		t.draws = append(t.draws, t.dice.IntN(n))
	}
	t.next++
	return t.draws[t.next-1]
}
