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

// longestChain is how far the chain of causes is kept behind each step of a finding.
const longestChain = 60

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

// vitalEvents lists what a page keeps whatever it costs: the events that its text names,
// every violation, the steps that explain each, and the chains of causes behind those.
func (p *packer) vitalEvents(named []sim.EventID) (vital []sim.EventID) {
	// reach is how many links, itself included, have been followed from each event.
	reach := make([]uint8, len(p.Trace.Events)+1)
	follow := func(id sim.EventID, links uint8) {
		for ; id != 0 && reach[id] < links; id, links = p.Trace.Event(id).Cause, links-1 {
			if reach[id] == 0 {
				vital = append(vital, id)
			}
			reach[id] = links
		}
	}
	for _, id := range named {
		follow(id, 1)
	}
	for _, s := range p.Stories {
		for _, violation := range append([]sim.Event{s.Event}, s.Like...) {
			follow(violation.ID, longestChain+1)
			for _, step := range story.Of(p.Trace, violation).Steps {
				follow(step.ID, longestChain+1)
			}
		}
	}
	return vital
}

// packEvents takes the vital events, then those of the lanes on show, then the
// rest, in each case working outwards from the focus until the budget is spent.
func (p *packer) packEvents(b *budget, vital []sim.EventID) {
	events := p.Trace.Events
	taken, pay := make([]bool, len(events)+1), owe[eventData]
	take := func(e sim.Event) bool {
		position, kept := p.kept[p.Of(e)]
		if taken[e.ID] || !kept {
			return true
		}
		encoded := pay(b, p.event(e, position))
		if encoded != nil {
			taken[e.ID] = true
			p.out.Events = append(p.out.Events, encoded)
		}
		return encoded != nil
	}
	for _, id := range vital {
		take(p.Trace.Event(id))
	}
	pay = buy[eventData]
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
