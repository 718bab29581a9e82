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
		s.labelSteps(p, r)
	}
	s.labelEnd(p)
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

// drawFaults shades the windows, then outlines them, so that nested ones show.
func (s swimlanes) drawFaults(p *pen) {
	boxes := s.faultBoxes(s.board.Everywhere, 0, s.height)
	for _, r := range s.rows {
		boxes = append(boxes, s.faultBoxes(r.Windows, r.top+0.8, r.bottom)...)
	}
	for _, b := range boxes {
		p.fill(faultShade, b)
	}
	for _, b := range boxes {
		p.outlineFault(b)
		s.legend.fault = true
	}
}

func (s swimlanes) faultBoxes(windows []sim.Window, top, bottom vg.Length) []box {
	var boxes []box
	for _, w := range windows {
		b := box{s.axis.place(w.From), top, s.axis.place(w.To), bottom}
		if n := len(boxes) - 1; n < 0 || b.left >= boxes[n].left+finest || max(b.right-boxes[n].right, boxes[n].right-b.right) >= finest {
			boxes = append(boxes, b)
		}
	}
	return boxes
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
