package page

import (
	"cmp"
	"slices"
	"time"

	"example.com/simrun/report/internal/lanes"
	"example.com/simrun/report/internal/story"
	"example.com/simrun/report/internal/words"
	"example.com/simrun/sim"
)

const (
	longestChain = 60 // causes kept behind each step of a story
	likesKept    = 20 // folded findings kept with each story
)

type eventData struct {
	ID      sim.EventID   `json:"id"`
	Cause   sim.EventID   `json:"cause,omitempty"`
	At      time.Duration `json:"at"`
	Lane    int           `json:"lane"` // its position
	Mark    lanes.Mark    `json:"mark"`
	Kind    string        `json:"kind"`
	Actor   string        `json:"actor"`
	Object  string        `json:"object"`
	Message string        `json:"message"`
	Finding *findingData  `json:"finding,omitempty"`
}

type findingData struct {
	Invariant string        `json:"invariant"`
	Believed  string        `json:"believed"`
	Truth     string        `json:"truth"`
	Steps     []sim.EventID `json:"steps"`
}

// vitalEvents lists the events that the page's text refers to, and then the
// chains of causes behind them. It may repeat some.
func (p *packer) vitalEvents() []sim.EventID {
	var named, behind []sim.EventID
	for _, s := range p.Stories[:min(len(p.Stories), mostStories)] {
		for _, e := range append([]sim.Event{s.Event}, s.Steps...) {
			named = append(named, e.ID)
			for n := 0; n < longestChain && e.Cause != 0; n++ {
				e = p.Trace.Event(e.Cause)
				behind = append(behind, e.ID)
			}
		}
		for _, e := range s.Like[:min(len(s.Like), likesKept)] {
			behind = append(behind, e.ID)
		}
	}
	if p.out.Differs != 0 {
		named = append(named, p.out.Differs)
	}
	return append(named, behind...)
}

// packEvents takes the vital events, then those of the lanes on show, then the
// rest, in each case working outwards from the focus until the budget is spent.
func (p *packer) packEvents(b *budget, vital []sim.EventID) {
	events := p.Trace.Events
	taken := make([]bool, len(events)+1)
	take := func(e sim.Event) bool {
		position, kept := p.kept[p.Of(e)]
		if taken[e.ID] || !kept {
			return true
		}
		encoded := buy(b, p.event(e, position))
		if encoded != nil {
			taken[e.ID] = true
			p.out.Events = append(p.out.Events, encoded)
		}
		return encoded != nil
	}
	for _, id := range vital {
		take(p.Trace.Event(id))
	}
	centre, _ := slices.BinarySearchFunc(events, p.scope.focus, func(e sim.Event, t time.Duration) int { return cmp.Compare(e.At, t) })
	from, to := spread(centre, len(events), func(i int) bool { return !p.shown[p.Of(events[i])] || take(events[i]) })
	remark := " (none in the lanes first shown)"
	if to-from == len(events) {
		spread(centre, len(events), func(i int) bool { return take(events[i]) })
	} else if remark = ""; from < to {
		remark = " (the lanes first shown are whole between " + words.Moment(events[from].At) + " and " + words.Moment(events[to-1].At) + ")"
	}
	p.omit(len(p.out.Events), len(events), "event", remark)
}

// spread visits indexes on alternate sides of centre until visit refuses one,
// and returns the range that it accepted.
func spread(centre, n int, visit func(int) bool) (from, to int) {
	from, to = centre, centre
	for from > 0 || to < n {
		if to < n {
			if !visit(to) {
				break
			}
			to++
		}
		if from > 0 {
			if !visit(from - 1) {
				break
			}
			from--
		}
	}
	return from, to
}

func (p *packer) event(e sim.Event, lane int) eventData {
	data := eventData{
		ID: e.ID, Cause: e.Cause, At: e.At, Lane: lane, Mark: lanes.MarkOf(e.Kind),
		Kind: text(string(e.Kind)), Actor: text(e.Actor), Object: text(e.Object), Message: text(story.Phrase(e)),
	}
	if e.Kind == sim.Violation {
		s := story.Of(p.Trace, e)
		data.Finding = &findingData{text(s.Invariant), text(s.Believed), text(s.Truth), []sim.EventID{}}
		for _, step := range s.Steps {
			data.Finding.Steps = append(data.Finding.Steps, step.ID)
		}
	}
	return data
}
