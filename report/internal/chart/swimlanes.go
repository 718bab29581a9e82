package chart

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/simrun/report/internal/lanes"
	"example.com/simrun/report/internal/words"
	"example.com/simrun/sim"
)

const (
	rowHeight     vg.Length = 18
	barHeight     vg.Length = 11
	headingHeight vg.Length = 10
	gutterGap     vg.Length = 10
	finest        vg.Length = 0.7 // the narrowest thing worth drawing
)

// row is a lane, and where it is drawn.
type row struct {
	*lanes.Lane
	// A heading lies between roof and top, if the row needs one.
	roof, top, middle, bottom vg.Length
}

// swimlanes is a [plot.Plotter] of one run's lanes.
type swimlanes struct {
	*frame
	board  *lanes.Board
	steps  []step
	spots  []vg.Point // of the steps
	rows   []row
	folded []*lanes.Lane
	height vg.Length
}

func newSwimlanes(f *frame, r run) swimlanes {
	s := swimlanes{frame: f, board: r.board, steps: r.steps, folded: r.folded}
	s.height, s.spots = stripsHeight(r.board.Everywhere), make([]vg.Point, len(r.steps))
	for i, lane := range r.shown {
		next := row{Lane: lane, roof: s.height, top: s.height}
		// With nothing of its own component above it, a subject would seem to belong to another.
		if lane.Role == sim.Subject && lane.Parent != "" && (i == 0 || r.shown[i-1].Group() != lane.Group()) {
			next.top += headingHeight
		}
		next.middle = next.top + max(stripsHeight(lane.Windows)-2, 0) + rowHeight/2
		next.bottom = s.placeSteps(next) + rowHeight/2
		s.rows, s.height = append(s.rows, next), next.bottom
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
	for _, spot := range s.spots {
		p.take(around(spot.X, spot.Y, badgePitch/2))
	}
	s.drawArrows(p)
	for _, r := range s.rows {
		s.drawMarks(p, r)
	}
	for i, step := range s.steps {
		p.badge(s.script, step, s.spots[i].X, s.spots[i].Y)
	}
	s.labelFaults(p, s.board.Everywhere, 0)
	for _, r := range s.rows {
		s.labelFaults(p, r.Windows, r.top)
	}
	p.taken = append(p.taken, p.crossed...)
	for _, r := range s.rows {
		s.labelBars(p, r)
		s.labelSteps(p, r)
	}
	s.labelEnd(p)
}

func (s swimlanes) drawNames(p *pen) {
	for i, r := range s.rows {
		l := s.laneLettering(r.Lane)
		p.text(l, -s.gutter, r.middle, l.fit(r.Name, s.gutter-gutterGap))
		if i == 0 || r.Group() != s.rows[i-1].Group() {
			p.line(solid(rule, 0.5), -s.gutter, r.roof, p.width(), r.roof)
		}
		if r.roof < r.top {
			heading := s.script.bold(7, softInk)
			p.text(heading, -s.gutter, r.roof+headingHeight*0.65, heading.fit(r.Parent, s.gutter-gutterGap))
		}
	}
}

// bar is a state and its extent.
type bar struct {
	sim.State
	left, right vg.Length
}

// bars returns a row's states. Of those too brief to see, it keeps the first of
// each tone in one spot.
func (s swimlanes) bars(r row) []bar {
	var bars []bar
	reached := map[sim.Tone]vg.Length{}
	for i, state := range r.States {
		b := bar{state, s.axis.place(state.At), s.axis.place(r.Until(i, s.board.End))}
		if last, seen := reached[state.Tone]; state.Tone != sim.Absent && (!seen || b.right >= last+2*finest) {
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

// labelEnd explains the blank after a run that is shorter than those beside it.
func (s swimlanes) labelEnd(p *pen) {
	l, x := s.script.regular(7, softInk), s.axis.place(s.board.End)
	if text := "run ends"; len(s.rows) > 0 && x+l.width(text)+2*markRadius < p.width() {
		p.line(solid(softInk, 0.6), x, 0, x, s.height)
		p.label(l, x+3, x+2*markRadius, s.rows[0].middle, text)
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
