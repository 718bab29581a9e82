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

// placeSteps finds each step's spot. Steps that would hide each other stand in
// line, in order.
func (s swimlanes) placeSteps(p *pen) []vg.Point {
	const pitch = 2*badgeRadius + 1
	spots := make([]vg.Point, len(s.steps))
	from, to := map[vg.Length]vg.Length{}, map[vg.Length]vg.Length{}
	for i, step := range s.steps {
		lane := s.board.Of(step.Event)
		y := s.rows[slices.IndexFunc(s.rows, func(r row) bool { return r.Lane == lane })].middle
		spots[i] = vg.Point{X: max(s.axis.place(step.At), from[y]), Y: y}
		from[y], to[y] = spots[i].X+pitch, p.width()
	}
	for i, spot := range slices.Backward(spots) {
		spots[i].X = min(spot.X, to[spot.Y])
		to[spot.Y] = spots[i].X - pitch
		p.take(around(spots[i].X, spot.Y, pitch/2))
	}
	return spots
}

func (s swimlanes) drawArrows(p *pen, spots []vg.Point) {
	for i, step := range s.steps {
		from := step.follows
		if from >= 0 && spots[from].Y != spots[i].Y {
			p.arrow(ink, spots[from].X, spots[from].Y, spots[i].X, spots[i].Y, badgeRadius+1)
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
