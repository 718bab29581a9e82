package chart

import (
	"slices"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/simrun/report/internal/lanes"
	"example.com/simrun/report/internal/words"
	"example.com/simrun/sim"
)

const (
	rowHeight   vg.Length = 18
	barHeight   vg.Length = 11
	faultHeight vg.Length = 10 // the strip above a row that names its faults
	gutterGap   vg.Length = 10
	finest      vg.Length = 0.7 // the narrowest thing worth drawing
)

// row is a lane, and where it is drawn.
type row struct {
	*lanes.Lane
	top, middle, bottom vg.Length
}

// swimlanes is a [plot.Plotter] of one run's lanes.
type swimlanes struct {
	*frame
	board  *lanes.Board
	steps  []step
	rows   []row
	folded []*lanes.Lane
	height vg.Length
}

func newSwimlanes(f *frame, r run) swimlanes {
	s := swimlanes{frame: f, board: r.board, steps: r.steps, folded: r.folded}
	if len(r.board.Everywhere) > 0 {
		s.height = faultHeight
	}
	for _, lane := range r.shown {
		top := s.height
		if len(lane.Windows) > 0 {
			s.height += faultHeight - 2
		}
		s.height += rowHeight
		s.rows = append(s.rows, row{lane, top, s.height - rowHeight/2, s.height})
	}
	if len(s.folded) > 0 {
		s.height += rowHeight
	}
	return s
}

// Plot draws from the back to the front. Labels come last, in the room left.
func (s swimlanes) Plot(c draw.Canvas, _ *plot.Plot) {
	p := &pen{canvas: c}
	s.drawGrid(p, s.height)
	s.drawFaults(p)
	s.drawNames(p)
	for _, r := range s.rows {
		s.drawBars(p, r)
	}
	s.drawFolded(p)
	spots := s.placeSteps(p)
	s.drawArrows(p, spots)
	for _, r := range s.rows {
		s.drawMarks(p, r)
	}
	for i, step := range s.steps {
		p.badge(s.script, step, spots[i].X, spots[i].Y)
	}
	s.labelFaults(p, s.board.Everywhere, 0)
	for _, r := range s.rows {
		s.labelFaults(p, r.Windows, r.top)
	}
	p.taken = append(p.taken, p.crossed...)
	for _, r := range s.rows {
		s.labelBars(p, r)
	}
}

func (s swimlanes) drawNames(p *pen) {
	for i, r := range s.rows {
		l := s.laneLettering(r.Lane)
		p.text(l, -s.gutter, r.middle, l.fit(r.Name, s.gutter-gutterGap))
		if i == 0 || r.Group() != s.rows[i-1].Group() {
			p.line(solid(rule, 0.5), -s.gutter, r.top, p.width(), r.top)
		}
	}
}

func (s swimlanes) drawFaults(p *pen) {
	shade := func(windows []sim.Window, top, bottom vg.Length) {
		s.legend.fault = s.legend.fault || len(windows) > 0
		last := -finest
		for _, w := range windows {
			left := s.axis.place(w.From)
			right := max(s.axis.place(w.To), left+finest)
			if right >= last+finest {
				p.fill(faultShade, box{max(left, last), top, right, bottom})
				p.line(solid(faultInk, 0.8), left, bottom, left, top+0.4, right, top+0.4)
				last = right
			}
		}
	}
	shade(s.board.Everywhere, 0, s.height)
	for _, r := range s.rows {
		shade(r.Windows, r.top, r.bottom)
	}
}

func (s swimlanes) labelFaults(p *pen, windows []sim.Window, top vg.Length) {
	const mostLabelled = 100
	l := s.script.regular(7, faultInk)
	for _, w := range windows[:min(len(windows), mostLabelled)] {
		text := l.fit(w.Label, p.width()/3)
		last := p.width() - l.width(text)
		from := min(s.axis.place(w.From)+3, last)
		p.label(l, from, min(max(from, s.axis.place(w.To)-l.width(text)), last), top+faultHeight/2+0.5, text)
	}
}

// bar is a state and its extent.
type bar struct {
	sim.State
	left, right vg.Length
}

// bars joins a row's repeated states, and drops those too brief to see unless
// they are the first of their tone in that spot.
func (s swimlanes) bars(r row) []bar {
	var bars []bar
	reached := map[sim.Tone]vg.Length{}
	for i, state := range r.States {
		until := s.board.End
		if i+1 < len(r.States) {
			until = r.States[i+1].At
		}
		b := bar{state, s.axis.place(state.At), s.axis.place(until)}
		last, seen := reached[state.Tone]
		switch n := len(bars); {
		case state.Tone == sim.Absent || until == state.At:
		case n > 0 && bars[n-1].right == b.left && bars[n-1].Label == b.Label && bars[n-1].Tone == b.Tone:
			bars[n-1].right = b.right
		case !seen || b.right >= last+2*finest:
			reached[state.Tone] = b.right
			bars = append(bars, b)
		}
	}
	return bars
}

func (s swimlanes) drawBars(p *pen, r row) {
	p.line(solid(faintRule, 0.6), 0, r.middle, s.axis.place(s.board.End), r.middle)
	drawn, tone := vg.Length(0), sim.Absent
	for _, b := range s.bars(r) {
		left := max(b.left, drawn)
		if b.Tone == tone && b.right-left > barHeight {
			left++ // a seam between two states of one colour
		}
		tone = b.Tone
		drawn = max(b.right, left+finest)
		p.fill(toneLooks[b.Tone].fill, box{left, r.middle - barHeight/2, drawn, r.middle + barHeight/2})
		s.legend.tones[b.Tone] = true
	}
}

func (s swimlanes) labelBars(p *pen, r row) {
	for _, b := range s.bars(r) {
		if b.right-b.left > barHeight {
			l := s.script.regular(7, toneLooks[b.Tone].ink)
			text := l.spell(b.Label)
			p.label(l, b.left+3, b.right-2-l.width(text), r.middle, text)
		}
	}
}

// drawMarks draws a row's events, the gravest first, wherever there is room.
func (s swimlanes) drawMarks(p *pen, r row) {
	places := map[lanes.Mark][]vg.Length{}
	for _, id := range r.Events {
		e := s.board.Trace.Event(id)
		m, x := lanes.MarkOf(e.Kind), s.axis.place(e.At)
		if n := len(places[m]); n == 0 || x >= places[m][n-1]+2*finest {
			places[m] = append(places[m], x)
		}
	}
	for _, m := range slices.Backward(lanes.Marks()) {
		for _, x := range places[m] {
			room := around(x, r.middle, markRadius)
			if m == lanes.Tick {
				room = box{x, r.middle + 4.5, x + 0.1, r.middle + 5}
			}
			if p.free(room) {
				p.mark(m, x, r.middle)
				s.legend.marks[m] = true
				if m != lanes.Tick {
					p.take(room)
				}
			}
		}
	}
}

// drawFolded sums up the folded lanes in one row, with a tick where any changes.
func (s swimlanes) drawFolded(p *pen) {
	if len(s.folded) == 0 {
		return
	}
	top, middle := s.height-rowHeight, s.height-rowHeight/2
	l := s.script.regular(8, softInk)
	p.line(solid(rule, 0.5), -s.gutter, top, p.width(), top)
	p.text(l, -s.gutter, middle-2, words.Count(len(s.folded), "lane")+" folded")
	changed := make([]bool, int(p.width())+2)
	for _, lane := range s.folded {
		for _, state := range lane.States {
			if state.At > 0 {
				changed[int(s.axis.place(state.At))] = true
			}
		}
	}
	for x, tick := range changed {
		if tick {
			p.mark(lanes.Tick, vg.Length(x), middle)
			s.legend.marks[lanes.Tick] = true
		}
	}
	text := l.fit(lanes.Describe(s.folded), p.width())
	p.fill(paper, box{0.5, top + 1, l.width(text) + 5, middle + 3.4})
	p.text(l, 3, middle-2, text)
}

// placeSteps finds each step's spot. Steps of one lane and moment stand in line.
func (s swimlanes) placeSteps(p *pen) []vg.Point {
	spots := make([]vg.Point, len(s.steps))
	for i, step := range s.steps {
		lane := s.board.Of(step.Event)
		y := s.rows[slices.IndexFunc(s.rows, func(r row) bool { return r.Lane == lane })].middle
		x, direction := s.axis.place(step.At), vg.Length(1)
		for !p.free(around(x, y, badgeRadius+0.5)) {
			if x >= p.width() {
				direction = -1
			}
			x += direction
		}
		p.take(around(x, y, badgeRadius+0.5))
		spots[i] = vg.Point{X: x, Y: y}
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

// busyTimes lists the moments at which something that is drawn changes.
func (r run) busyTimes() []time.Duration {
	var times []time.Duration
	for _, lane := range r.shown {
		for _, state := range lane.States {
			times = append(times, state.At)
		}
		for _, w := range lane.Windows {
			times = append(times, w.From, w.To)
		}
		for _, id := range lane.Events {
			if e := r.board.Trace.Event(id); lanes.Notable(e.Kind) {
				times = append(times, e.At)
			}
		}
	}
	for _, w := range r.board.Everywhere {
		times = append(times, w.From, w.To)
	}
	for _, curve := range r.curves {
		for _, sample := range curve.Samples {
			times = append(times, sample.At)
		}
	}
	return times
}
