package plan

import (
	"math/rand/v2"
	"slices"
	"time"

	"example.com/simrun/model/internal/search"
	"example.com/simrun/scenarios/spec"
)

const (
	// maxFaults is the most in one random trial.
	maxFaults = 4
	// One trial in replaceOdds also deletes a subject.
	replaceOdds = 3
	// maxBlur is the most by which a timed fault comes before the moment it is aimed at.
	maxBlur = 2 * time.Second
)

var spans = []time.Duration{100 * time.Millisecond, time.Second, 2 * time.Second, 5 * time.Second, 10 * time.Second, 30 * time.Second}

// random has only faults that a healthy cluster can meet.
func (s *Survey) random(n int) search.Trial {
	seed := s.scenario.Seed + 1 + uint64(n)
	d := dice{s, rand.New(rand.NewPCG(seed, 0))}
	return s.trial(seed, d.steps()...)
}

type dice struct {
	*Survey
	*rand.Rand
}

func oneOf[T any](d dice, options []T) T { return options[d.IntN(len(options))] }

func (d dice) steps() (steps []spec.Step) {
	moments := append(slices.Clone(d.actions), moment{})
	if len(d.subjects) > 0 && d.IntN(replaceOdds) == 0 {
		subject := oneOf(d, d.subjects)
		steps = subject.replace(subject.since+oneOf(d, spans), d.IntN(2) == 0)
		for _, step := range steps {
			moments = append(moments, moment{at: step.At})
		}
	}
	faults := make([]spec.Step, 1+d.IntN(maxFaults))
	for i := range faults {
		faults[i] = d.moment(moments).step(d.fault())
	}
	return append(faults, steps...)
}

// moment is near a write, or near one of the given moments.
func (d dice) moment(moments []moment) moment {
	if len(d.writes) > 0 && d.IntN(2) == 0 {
		w := oneOf(d, d.writes)
		return oneOf(d, []moment{w.before, w.after})
	}
	m := oneOf(d, moments)
	if m.when == nil && d.IntN(2) == 0 {
		m.at = max(m.at-time.Duration(d.Int64N(int64(maxBlur))).Truncate(time.Millisecond), 0)
	}
	return m
}

func (d dice) fault() spec.Action {
	p, span := oneOf(d, d.processes), oneOf(d, spans)
	options := []spec.Action{
		disrupt(spec.VerbRestart, p, span),
		disrupt(spec.VerbPause, p+oneOf(d, []spec.Pattern{"", "/workers"}), span),
		disrupt(spec.VerbOutage, spec.APIServer, span),
	}
	if len(d.feeds) > 0 {
		for _, verb := range []spec.Verb{spec.VerbDelay, spec.VerbDelay, spec.VerbDisconnect, spec.VerbPause} {
			options = append(options, disrupt(verb, oneOf(d, d.feeds), span))
		}
	}
	if len(d.writes) > 0 {
		w := oneOf(d, d.writes)
		options = append(options, w.failure(true).Action, w.failure(false).Action)
	}
	return oneOf(d, options)
}
