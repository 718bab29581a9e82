package chart

import (
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"example.com/simrun/report/internal/outline"
	"example.com/simrun/report/internal/words"
)

const (
	shareHeight = 280
	shareTicks  = 8
)

// Shares is the share of runs that violate, against a value.
type Shares struct {
	Title, Conclusion, Note, Key string
	// Replay is the command that made them, or empty.
	Replay string
	// Durations says that X is in nanoseconds. Label writes an X for people.
	Durations bool
	Label     func(int64) string
	// Points have Y from 0 to 1, in rising order of X.
	Points plotter.XYs
}

// Curve draws the shares.
func Curve(c Shares) Picture {
	return Picture{func(s script) []block {
		return []block{
			s.heading(13, outline.None, c.Title, ""),
			paragraph(s.regular(10.5, ink), 0, c.Conclusion),
			paragraph(s.regular(9, softInk), 0, c.Note),
			paragraph(s.regular(9, softInk), 0, c.Replay), gap(12),
			paragraph(s.regular(9, softInk), 0, "runs that violate"), gap(8),
			{shareHeight, func(canvas draw.Canvas) { c.plot(s).Draw(canvas) }},
		}
	}}
}

func (c Shares) plot(s script) *plot.Plot {
	p, l := plot.New(), s.regular(9, ink)
	grid := plotter.NewGrid()
	grid.Horizontal, grid.Vertical = solid(faintRule, 0.6), solid(faintRule, 0.6)
	p.Add(grid)
	if len(c.Points) > 0 {
		p.Add(&plotter.Line{XYs: c.Points, LineStyle: solid(vermilion, 1.5)},
			&plotter.Scatter{XYs: c.Points, GlyphStyle: draw.GlyphStyle{Color: vermilion, Radius: 2.5, Shape: draw.CircleGlyph{}}})
	}
	p.Y.Min, p.Y.Max = 0, 1
	var percents plot.ConstantTicks
	for percent := 0; percent <= 100; percent += 25 {
		percents = append(percents, plot.Tick{Value: float64(percent) / 100, Label: fmt.Sprintf("%d%%", percent)})
	}
	p.Y.Tick.Marker, p.X.Tick.Marker = percents, c.Ticks()
	p.X.Label.Text = l.fit(words.Paragraph(c.Key), bodyWidth*0.8)
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		a.Label.TextStyle.Font, a.Tick.Label.Font = l.face.Font, l.face.Font
		a.Label.Padding = 6
		a.LineStyle, a.Tick.LineStyle, a.Tick.Length = solid(softInk, 0.6), solid(softInk, 0.6), 4
	}
	return p
}

// Ticks are at round values, or at the first if none is in range.
func (c Shares) Ticks() plot.ConstantTicks {
	if len(c.Points) == 0 {
		return nil
	}
	from, to := c.Points[0].X, c.Points[len(c.Points)-1].X
	least := max((to-from)/shareTicks, 1)
	step := float64(roundStep(time.Duration(least)))
	if !c.Durations || least < float64(time.Millisecond) {
		power := math.Pow(10, math.Floor(math.Log10(least)))
		steps := []float64{power, 2 * power, 5 * power, 10 * power}
		step = steps[slices.IndexFunc(steps, func(step float64) bool { return step >= least })]
	}
	var ticks plot.ConstantTicks
	for i := range shareTicks + 1 {
		if x := (math.Ceil(from/step) + float64(i)) * step; x <= to {
			ticks = append(ticks, plot.Tick{Value: x, Label: c.Label(int64(x))})
		}
	}
	if len(ticks) == 0 {
		ticks = append(ticks, plot.Tick{Value: from, Label: c.Label(int64(from))})
	}
	return ticks
}
