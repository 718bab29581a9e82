package chart

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/simrun/report/internal/lanes"
	"example.com/simrun/sim"
)

const curveHeight vg.Length = 66

var boundLine = draw.LineStyle{Color: softInk, Width: 0.7, Dashes: []vg.Length{3, 2}}

// replicas is a [plot.Plotter] of a workload's ready replicas and their bounds.
type replicas struct {
	*frame
	lanes.Curve
	board *lanes.Board
}

func low(s sim.Sample) int   { return s.Low }
func high(s sim.Sample) int  { return s.High }
func value(s sim.Sample) int { return s.Value }

func (r replicas) Plot(c draw.Canvas, _ *plot.Plot) {
	const padding = 10
	p := &pen{canvas: c}
	least, most := r.extent()
	y := func(n int) vg.Length {
		return curveHeight - padding - (curveHeight-2*padding)*vg.Length(n-least)/vg.Length(max(most-least, 1))
	}
	lows, highs := r.stairs(low, y), r.stairs(high, y)
	band := slices.Clone(highs)
	for i := len(lows) - 2; i >= 0; i -= 2 {
		band = append(band, lows[i], lows[i+1])
	}
	p.polygon(paleBlue, band...)
	r.drawGrid(p, curveHeight)
	p.line(solid(rule, 0.5), -r.gutter, 0, p.width(), 0)
	p.line(boundLine, lows...)
	p.line(boundLine, highs...)
	p.line(solid(blue, 1.6), r.stairs(value, y)...)
	r.legend.curve = true

	numbers, first := r.script.regular(7, softInk), r.Samples[0]
	dip := slices.MinFunc(r.Samples, func(a, b sim.Sample) int { return a.Value - b.Value })
	for _, n := range []int{least, most, first.Value, first.Low, first.High, dip.Value} {
		x := -3 - numbers.width(strconv.Itoa(n))
		p.label(numbers, x, x, y(n), strconv.Itoa(n))
	}
	p.label(numbers, 3, 3, y(first.High)-4.2, fmt.Sprintf("at most %d asked for", first.High))
	p.label(numbers, 3, 100, y(first.Low)+4.4, fmt.Sprintf("at least %d ready", first.Low))
	name, room := r.script.bold(8.5, ink), r.gutter-gutterGap-numbers.width(strconv.Itoa(most))
	p.text(name, -r.gutter, curveHeight/2-6, name.fit(r.Name, room))
	p.text(r.script.regular(8, softInk), -r.gutter, curveHeight/2+6, "ready replicas")
}

// extent is the range of the curve's numbers, in this run and those beside it.
func (r replicas) extent() (least, most int) {
	least, most = r.Samples[0].Value, r.Samples[0].Value
	for _, run := range r.runs {
		for _, curve := range run.curves {
			if curve.Name != r.Name {
				continue
			}
			for _, s := range curve.Samples {
				least, most = min(least, s.Value, s.Low), max(most, s.Value, s.High)
			}
		}
	}
	return least, most
}

// stairs returns the corners of a step curve. Samples too close to tell apart
// become one upright stroke through their extremes.
func (r replicas) stairs(field func(sim.Sample) int, y func(int) vg.Length) []vg.Length {
	var xy []vg.Length
	level := field(r.Samples[0])
	for i := 0; i < len(r.Samples); {
		x := r.axis.place(r.Samples[i].At)
		xy = append(xy, x, y(level))
		before, least, most := level, level, level
		for ; i < len(r.Samples) && r.axis.place(r.Samples[i].At) < x+finest; i++ {
			level = field(r.Samples[i])
			least, most = min(least, level), max(most, level)
		}
		if least < min(before, level) || most > max(before, level) {
			xy = append(xy, x, y(least), x, y(most))
		}
		xy = append(xy, x, y(level))
	}
	return append(xy, r.axis.place(r.board.End), y(level))
}
