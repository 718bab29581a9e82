package chart

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/simrun/report/internal/lanes"
	"example.com/simrun/report/internal/outline"
	"example.com/simrun/report/internal/words"
	"example.com/simrun/sim"
)

const (
	mostLanes  = 14 // of one run
	mostCurves = 2  // of one run
	mostKeys   = 28 // moments that an axis keeps apart

	narrowestGutter vg.Length = 90
	widestGutter    vg.Length = 190
	rightPadding    vg.Length = 14   // for half of the last time's label
	tallest         vg.Length = 6000 // no run is begun below this
)

// run is the part of a run that is drawn.
type run struct {
	outline.Run
	board         *lanes.Board // nil without a trace
	shown, folded []*lanes.Lane
	curves        []lanes.Curve
	steps         []step
}

// frame is what the runs of a section share.
type frame struct {
	script script
	legend *legend
	runs   []run
	gutter vg.Length // for the names of lanes
	axis   axis
}

// Timeline draws the document's sections, with the runs of each on one time axis.
func Timeline(doc outline.Document) Picture {
	return Picture{func(s script) []block {
		g := &legend{tones: map[sim.Tone]bool{}, marks: map[lanes.Mark]bool{}}
		var blocks []block
		if doc.Title != "" {
			blocks = append(blocks, s.heading(15, doc.Verdict, doc.Title, ""), gap(12))
		}
		left := 0
		for _, section := range doc.Sections {
			if heightOf(blocks) > tallest {
				left += len(section.Runs)
				continue
			}
			f := newFrame(s, g, section)
			blocks = append(blocks, s.heading(13, section.Verdict, section.Title, ""),
				paragraph(s.regular(9.5, softInk), 0, words.Paragraph(section.Description)), gap(10))
			for _, r := range f.runs {
				if heightOf(blocks) > tallest {
					left++
				} else {
					blocks = append(blocks, f.blocks(r)...)
				}
			}
		}
		if left > 0 {
			text := "No room for " + words.Count(left, "more timeline") + ". An HTML report holds them all."
			blocks = append(blocks, paragraph(s.bold(10, ink), 0, text), gap(10))
		}
		return append(blocks, g.block(s))
	}}
}

func newFrame(s script, g *legend, section outline.Section) *frame {
	f := &frame{script: s, legend: g, gutter: narrowestGutter}
	end, earliestEnd := time.Millisecond, time.Duration(math.MaxInt64)
	var keys, busy []time.Duration
	for i, board := range lanes.ArrangeAround(section.Workload, section.Traces()...) {
		r := run{Run: section.Runs[i], board: board}
		if board != nil {
			r.shown, r.folded = board.Pick(mostLanes)
			r.curves, r.steps = pickCurves(board.Curves), numberSteps(board)
			end, earliestEnd = max(end, board.End), min(earliestEnd, board.End)
			busy = append(busy, r.busyTimes()...)
		}
		for _, step := range r.steps {
			if len(keys) < mostKeys && !slices.Contains(keys, step.At) {
				keys = append(keys, step.At)
			}
		}
		f.widenGutter(r)
		f.runs = append(f.runs, r)
	}
	if float64(earliestEnd) < 0.9*float64(end) {
		keys = append(keys, earliestEnd) // so that the shorter run's last state shows
	}
	f.axis = newAxis(end, keys, busy, bodyWidth-f.gutter-rightPadding)
	return f
}

// pickCurves keeps the first curve, and the next ones if they move.
func pickCurves(curves []lanes.Curve) []lanes.Curve {
	n := min(len(curves), 1)
	for n < min(len(curves), mostCurves) && curves[n].Moves() {
		n++
	}
	return curves[:n]
}

func (f *frame) widenGutter(r run) {
	widen := func(l lettering, name string, extra vg.Length) {
		f.gutter = min(max(f.gutter, l.width(l.spell(name))+gutterGap+extra), widestGutter)
	}
	for _, lane := range r.shown {
		widen(f.laneLettering(lane), lane.Name, 1)
	}
	for _, curve := range r.curves {
		widen(f.script.bold(8.5, ink), curve.Name, 2*gutterGap)
	}
}

func (f *frame) laneLettering(lane *lanes.Lane) lettering {
	if lane.Role == sim.Component {
		return f.script.bold(8.5, ink)
	}
	return f.script.regular(8.5, ink)
}

func (f *frame) blocks(r run) []block {
	blocks := []block{f.script.heading(10.5, r.Verdict, r.Title, r.Outcome), gap(3)}
	if r.board == nil {
		return append(blocks, gap(8))
	}
	swimlanes := newSwimlanes(f, r)
	blocks = append(blocks, f.plot(swimlanes.height, swimlanes))
	for _, curve := range r.curves {
		blocks = append(blocks, f.plot(curveHeight, replicas{f, curve, r.board}))
	}
	blocks = append(blocks, f.axis.block(f.script, f.gutter))
	if hidden := len(r.board.Curves) - len(r.curves); hidden > 0 {
		text := "Not drawn: the ready replicas of " + words.Count(hidden, "other workload") + "."
		blocks = append(blocks, paragraph(f.script.regular(8, softInk), f.gutter, text))
	}
	return slices.Concat(blocks, []block{gap(4)}, f.script.tell(r), []block{gap(12)})
}

// plot puts a plotter on the frame's time axis, which is drawn separately.
func (f *frame) plot(height vg.Length, plotter plot.Plotter) block {
	return block{height, func(c draw.Canvas) {
		p := plot.New()
		p.HideAxes()
		p.BackgroundColor = nil
		p.X.Padding, p.Y.Padding = 0, 0
		p.X.Min, p.X.Max, p.X.Scale = 0, float64(f.axis.end()), f.axis
		p.Add(plotter)
		p.Draw(draw.Crop(c, f.gutter, -rightPadding, 0, 0))
	}}
}

func (f *frame) drawGrid(p *pen, height vg.Length) {
	for _, t := range slices.Concat(f.axis.knots, f.axis.roundTimes()) {
		p.line(solid(faintRule, 0.5), f.axis.place(t), 0, f.axis.place(t), height)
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
