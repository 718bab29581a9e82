package guide

import (
	"example.com/simrun/model/internal/search"
	"example.com/simrun/model/internal/search/generate"
)

// corpus is the trials that did something new. Its zero value is empty.
type corpus struct {
	// met counts the trials that have left each mark.
	met  map[mark]int
	kept []keeper
}

// keeper is a trial with the number of marks that it was the first to leave.
type keeper struct {
	search.Trial
	firsts int
}

// learn counts what a trial did. One that failed is not kept: its variations would
// mostly fail alike.
func (c *corpus) learn(t search.Trial, did *behaviour) {
	if c.met == nil {
		c.met = map[mark]int{}
	}
	k := keeper{Trial: t}
	for _, m := range did.marks {
		c.met[m]++
		if c.met[m] == 1 {
			k.firsts++
		}
	}
	if k.firsts > 0 && did.passed {
		c.kept = append(c.kept, k)
	}
}

// pick draws a few of the kept trials, and takes the one that did most that was new.
func (c *corpus) pick(dice generate.Source) search.Trial {
	const drawn = 4
	var best keeper
	for range drawn {
		if k := c.kept[dice.IntN(len(c.kept))]; k.firsts > best.firsts {
			best = k
		}
	}
	return best.Trial
}

// rarity adds up a run's marks, each the less the more often it has been met.
func (c *corpus) rarity(did *behaviour) (sum float64) {
	for _, m := range did.marks {
		sum += 1 / float64(1+c.met[m])
	}
	return sum
}
