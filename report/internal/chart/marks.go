package chart

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"example.com/simrun/report/internal/lanes"
	"example.com/simrun/report/internal/story"
	"example.com/simrun/sim"
)

const badgePitch = 2*badgeRadius + 1

// placeSteps finds the spots of a row's steps, and returns the lowest height that it used. Each
// is at its own time, so one that would hide another stands below it.
func (s swimlanes) placeSteps(r row) vg.Length {
	var ends []vg.Length // of each level
	for i, step := range s.steps {
		if s.board.Of(step.Event) != r.Lane {
			continue
		}
		x := s.axis.place(step.At)
		level := slices.IndexFunc(ends, func(end vg.Length) bool { return end <= x })
		if level < 0 {
			level, ends = len(ends), append(ends, 0)
		}
		s.spots[i], ends[level] = vg.Point{X: x, Y: r.middle + badgePitch*vg.Length(level)}, x+badgePitch
	}
	return r.middle + badgePitch*vg.Length(max(len(ends)-1, 0))
}

func (s swimlanes) drawArrows(p *pen) {
	for i, step := range s.steps {
		if step.follows >= 0 && s.board.Of(s.steps[step.follows].Event) != s.board.Of(step.Event) {
			from, to := s.spots[step.follows], s.spots[i]
			p.arrow(ink, from.X, from.Y, to.X, to.Y, badgeRadius+1)
			s.legend.arrows = true
		}
	}
}

// drawMarks draws a row's unnumbered events, the gravest first, where there is room.
func (s swimlanes) drawMarks(p *pen, r row) {
	places := map[lanes.Mark][]vg.Length{}
	for e := range s.unnumbered(r) {
		m, x := lanes.MarkOf(e.Kind), s.axis.place(e.At)
		if n := len(places[m]); n == 0 || x >= places[m][n-1]+2*finest {
			places[m] = append(places[m], x)
		}
	}
	for _, m := range slices.Backward(lanes.Marks()) {
		last := vg.Length(math.Inf(-1))
		for _, x := range places[m] {
			if m == lanes.Up && x > last+4*markRadius && !p.free(roomOf(m, x, r.middle)) {
				x += 2 * markRadius // a rollout scales up and down at once
			}
			if room := roomOf(m, x, r.middle); p.free(room) {
				p.mark(m, x, r.middle)
				p.take(room)
				s.legend.marks[m], last = true, x
			}
		}
	}
}

func roomOf(m lanes.Mark, x, y vg.Length) box {
	if m == lanes.Tick {
		return box{x, y + 4.5, x + 0.1, y + 5}
	}
	return around(x, y, markRadius)
}

func (s swimlanes) unnumbered(r row) iter.Seq[sim.Event] {
	return func(yield func(sim.Event) bool) {
		for _, id := range r.Events {
			if !slices.ContainsFunc(s.steps, func(s step) bool { return s.ID == id }) && !yield(s.board.Trace.Event(id)) {
				return
			}
		}
	}
}

// labelSteps says what the scenario did, where no fault's label does. The words
// go after the mark or else before it, but never on a dark bar.
func (s swimlanes) labelSteps(p *pen, r row) {
	const mostLabelled, offset = 100, markRadius + 2.5
	l, tried := s.script.regular(7, faultInk), 0
	for _, b := range s.bars(r) {
		if b.Tone == sim.Down || b.Tone == sim.Ending {
			p.take(box{b.left, r.middle - 1, b.right, r.middle + 1})
		}
	}
	for e := range s.unnumbered(r) {
		if lanes.MarkOf(e.Kind) != lanes.Step || slices.ContainsFunc(r.Windows, func(w sim.Window) bool { return w.From == e.At }) {
			continue
		}
		text, at := l.fit(story.Phrase(e), p.width()/3), s.axis.place(e.At)
		for _, x := range []vg.Length{at + offset, at - offset - l.width(text)} {
			if x > 0 && x+l.width(text) < p.width() && p.label(l, x, x, r.middle, text) {
				break
			}
		}
		if tried++; tried == mostLabelled {
			return
		}
	}
}
