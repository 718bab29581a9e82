package report

import (
	"fmt"
	"time"

	"example.com/simrun/report/internal/words"
)

// Observation is a breach of an invariant that was not asked for. It changes no verdict.
type Observation struct {
	Invariant string
	At        time.Duration
	Message   string
}

// harmTold is how many lines are given of each invariant's observations, and of shortfalls.
const harmTold = 5

// harm has a line for each observation and shortfall.
func (v Variant) harm() (lines []string) {
	var order []string
	told := map[string][]string{}
	for _, o := range v.Observations {
		if told[o.Invariant] == nil {
			order = append(order, o.Invariant)
		}
		told[o.Invariant] = append(told[o.Invariant], fmt.Sprintf("%s  %s [%s]", words.Moment(o.At), o.Message, o.Invariant))
	}
	for _, invariant := range order {
		lines = append(lines, first(told[invariant], "more that break "+invariant)...)
	}
	return append(lines, first(v.Shortfalls, "more workloads that fell short")...)
}

func first(lines []string, rest string) []string {
	if len(lines) <= harmTold {
		return lines
	}
	return append(lines[:harmTold:harmTold], "and "+rest)
}
