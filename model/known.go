package model

import (
	"time"

	"example.com/simrun/model/internal/flaw"
)

// recognitionEvents caps the events that are read to recognise the findings of one run. Each
// finding takes a reading of the whole trace.
const recognitionEvents = 5_000_000

// recognise names the flaws behind the findings and then the observations, for as many as the cap allows.
func (r *VariantResult) recognise() {
	left := recognitionEvents
	for _, findings := range [][]Finding{r.Findings, r.Observations} {
		for i := 0; i < len(findings) && left > 0; i++ {
			left -= len(r.Trace.Events)
			known := flaw.Behind(r.Era, r.Trace, findings[i].symptom())
			if known != nil && !known.Unlisted {
				findings[i].Known = &Known{Scenario: known.Scenario, Upstream: known.Upstream, FixedIn: string(known.FixedIn), Workaround: known.Workaround}
			}
		}
	}
}

func (f *Finding) symptom() flaw.Symptom {
	return flaw.Symptom{
		Invariant: f.Invariant, At: time.Duration(f.At), Actor: f.Actor, Object: f.Object,
		Message: f.Message, Believed: f.Believed, Truth: f.Truth,
	}
}
