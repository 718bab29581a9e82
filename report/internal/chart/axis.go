package chart

import (
	"cmp"
	"math"
	"slices"
	"time"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/simrun/report/internal/words"
)

const (
	keyGap     vg.Length = 17   // the least room between two key moments
	longLull             = 0.25 // of the run: a lull this long bends the axis
	mostLulls            = 5
	shortLull            = 0.15 // of the time outside longer lulls
	bend                 = 0.25 // a stretch's width grows as its length to this power
	tickGap    vg.Length = 70
	axisHeight vg.Length = 28
)

// axis maps time to distance. It is linear between its knots. A race of a few
// milliseconds is stretched until its steps stand apart, and lulls are squeezed.
type axis struct {
	knots  []time.Duration // rising, from 0 to the end
	places []vg.Length     // of each knot
}

// newAxis lays out a run. The keys must be told apart; busy are the moments at
// which anything changes.
func newAxis(end time.Duration, keys, busy []time.Duration, width vg.Length) axis {
	linear := axis{[]time.Duration{0, end}, []vg.Length{0, width}}
	keys = moments(end, keys)
	busy = moments(end, busy, keys)
	lulls := longestLulls(busy)
	crowded := false
	for i := 1; i < len(keys); i++ {
		crowded = crowded || linear.place(keys[i])-linear.place(keys[i-1]) < keyGap
	}
	if len(busy) == 2 || !crowded && (len(lulls) == 0 || float64(lulls[1]-lulls[0]) < longLull*float64(end)) {
		return linear
	}
	a := axis{knots: moments(end, keys, lulls), places: []vg.Length{0}}
	weights := make([]float64, len(a.knots)-1)
	for i := range weights {
		from, _ := slices.BinarySearch(busy, a.knots[i])
		to, _ := slices.BinarySearch(busy, a.knots[i+1])
		weights[i] = stretchWeight(a.knots[i+1]-a.knots[i], to-from-1, i == 0 || i == len(weights)-1)
	}
	for i, w := range share(width, weights) {
		a.places = append(a.places, a.places[i]+w)
	}
	return a
}

// stretchWeight is the claim to room of a stretch that holds so many changes.
// An empty one claims little, and least if it is before or after everything.
func stretchWeight(length time.Duration, changes int, outermost bool) float64 {
	const longestEmpty, longestOutermost, mostChanges = 5 * time.Second, 50 * time.Millisecond, 100
	if changes == 0 && outermost {
		length = min(length, longestOutermost)
	} else if changes == 0 {
		length = min(length, longestEmpty)
	}
	return math.Pow(length.Seconds(), bend) * math.Sqrt(float64(1+min(changes, mostChanges)))
}

// moments merges lists of times with 0 and end, in order and without repeats.
func moments(end time.Duration, lists ...[]time.Duration) []time.Duration {
	all := slices.Concat(append(lists, []time.Duration{0, end})...)
	all = slices.DeleteFunc(all, func(t time.Duration) bool { return t < 0 || t > end })
	slices.Sort(all)
	return slices.Compact(all)
}

// longestLulls returns the start and end of each, the longest first.
func longestLulls(busy []time.Duration) []time.Duration {
	gaps := make([]int, len(busy)-1)
	for i := range gaps {
		gaps[i] = i
	}
	length := func(i int) time.Duration { return busy[i+1] - busy[i] }
	slices.SortStableFunc(gaps, func(i, j int) int { return cmp.Compare(length(j), length(i)) })
	var lulls []time.Duration
	rest := busy[len(busy)-1]
	for _, i := range gaps[:min(len(gaps), mostLulls)] {
		if float64(length(i)) < shortLull*float64(rest) {
			break
		}
		rest -= length(i)
		lulls = append(lulls, busy[i], busy[i+1])
	}
	return lulls
}

// share gives each claim keyGap, if it can, and divides the rest by weight.
func share(width vg.Length, weights []float64) []vg.Length {
	least := min(keyGap, 0.8*width/vg.Length(len(weights)))
	spare := width - least*vg.Length(len(weights))
	total := 0.0
	for _, w := range weights {
		total += w
	}
	widths := make([]vg.Length, len(weights))
	for i, w := range weights {
		widths[i] = least + spare*vg.Length(w/total)
	}
	return widths
}

func (a axis) end() time.Duration { return a.knots[len(a.knots)-1] }
func (a axis) width() vg.Length   { return a.places[len(a.places)-1] }
func (a axis) bent() bool         { return len(a.knots) > 2 }

func (a axis) place(t time.Duration) vg.Length {
	t = min(max(t, 0), a.end())
	i, exact := slices.BinarySearch(a.knots, t)
	if exact {
		return a.places[i]
	}
	along := float64(t-a.knots[i-1]) / float64(a.knots[i]-a.knots[i-1])
	return a.places[i-1] + (a.places[i]-a.places[i-1])*vg.Length(along)
}

// Normalize implements [plot.Normalizer], for values in nanoseconds.
func (a axis) Normalize(_, _, t float64) float64 {
	return float64(a.place(time.Duration(t)) / a.width())
}

// roundTimes returns the round times that have room inside the stretches.
func (a axis) roundTimes() []time.Duration {
	var times []time.Duration
	for i, from := range a.knots[:len(a.knots)-1] {
		to, width := a.knots[i+1], a.places[i+1]-a.places[i]
		if width < 2*tickGap {
			continue
		}
		step := roundStep(time.Duration(float64(to-from) * float64(tickGap/width) * 0.8))
		for t := from.Truncate(step) + step; t < to; t += step {
			times = append(times, t)
		}
	}
	return times
}

// roundStep returns the least round duration that is at least d.
func roundStep(d time.Duration) time.Duration {
	for _, unit := range []time.Duration{time.Millisecond, 100 * time.Millisecond} {
		for _, n := range []time.Duration{1, 2, 5, 10, 20, 50} {
			if n*unit >= d {
				return n * unit
			}
		}
	}
	for _, unit := range []time.Duration{time.Second, time.Minute} {
		for _, n := range []time.Duration{1, 2, 5, 10, 20, 30} {
			if n*unit >= d {
				return n * unit
			}
		}
	}
	step := time.Hour
	for step < d {
		step *= 2
	}
	return step
}

// block draws the axis: a ribbon that gives each stretch's length, then times.
func (a axis) block(s script, gutter vg.Length) block {
	const ribbon, row = 11, 20
	small, normal := s.regular(7, softInk), s.regular(8, ink)
	return block{axisHeight, func(c draw.Canvas) {
		p := &pen{canvas: draw.Crop(c, gutter, 0, 0, 0)}
		below, caption := vg.Length(row-ribbon), "time"
		if a.bent() {
			below, caption = row, "time, not to scale"
			p.text(small, -gutter, ribbon/2.0, "true length")
			a.drawRibbon(p, small, ribbon)
		}
		p.text(small, -gutter, below, caption)
		p.line(solid(softInk, 0.6), 0, 0, a.width(), 0)
		written := map[string]bool{}
		for _, t := range slices.Concat([]time.Duration{0, a.end()}, a.knots, a.roundTimes()) {
			text := words.Span(t.Truncate(time.Millisecond))
			if !written[text] && p.centred(normal, a.place(t), below, text) {
				written[text] = true
				p.line(solid(softInk, 0.6), a.place(t), below-row+ribbon, a.place(t), below-5)
			}
		}
	}}
}

func (a axis) drawRibbon(p *pen, l lettering, height vg.Length) {
	for i, left := range a.places[:len(a.places)-1] {
		right := a.places[i+1]
		p.fill(faintRule, box{left + 0.5, 0, right - 0.5, height})
		if length := l.spell(roughly(a.knots[i+1] - a.knots[i])); l.width(length) < right-left-1 {
			p.text(l, (left+right-l.width(length))/2, height/2, length)
		}
	}
}

// roughly writes a duration to about two figures.
func roughly(d time.Duration) string {
	unit := time.Duration(1)
	for unit < time.Second && d >= 100*unit {
		unit *= 10
	}
	if d >= 10*time.Minute {
		unit = time.Minute
	}
	return words.Span(d.Round(unit))
}
