package chart

import (
	"slices"

	"gonum.org/v1/plot/vg"

	"example.com/simrun/report/internal/lanes"
	"example.com/simrun/sim"
)

const (
	stripHeight vg.Length = 10 // above a row, for the names of one tier of its faults
	mostStrips  int       = 6
)

// span is a fault and its box, whose top is that of its tier's strip.
type span struct {
	box
	label string
	tier  int
}

func stripsHeight(windows []sim.Window) vg.Length {
	_, tiers := lanes.Tiers(windows)
	return stripHeight * vg.Length(min(tiers, mostStrips))
}

// spans lays out some windows, the tallest first. Of those that cannot be told apart it keeps one.
func (s swimlanes) spans(windows []sim.Window, top, bottom vg.Length) []span {
	tiers, count := lanes.Tiers(windows)
	byTier := make([][]span, count)
	for i, w := range windows {
		tier := tiers[i]
		b := box{s.axis.place(w.From), top + stripHeight*vg.Length(min(tier, mostStrips)), s.axis.place(w.To), bottom}
		if n := len(byTier[tier]); n == 0 || b.right >= byTier[tier][n-1].right+finest {
			byTier[tier] = append(byTier[tier], span{b, w.Label, tier})
		}
	}
	return slices.Concat(byTier...)
}

// drawFaults shades the windows, then outlines them, so that nested ones show.
func (s swimlanes) drawFaults(p *pen) {
	spans := s.spans(s.board.Everywhere, 0, s.height)
	for _, r := range s.rows {
		spans = append(spans, s.spans(r.Windows, r.top+0.8, r.bottom)...)
	}
	for _, span := range spans {
		p.fill(faultShade, span.box)
	}
	for _, span := range spans {
		p.outlineFault(span.box)
		s.legend.fault = true
	}
}

// labelFaults names each fault in its own strip, unless the name would touch a neighbour there.
func (s swimlanes) labelFaults(p *pen, windows []sim.Window, top vg.Length) {
	const mostLabelled = 100
	l, spans := s.script.regular(7, faultInk), s.spans(windows, top, top)
	for i, f := range spans[:min(len(spans), mostLabelled)] {
		text := l.fit(f.label, p.width()/3)
		first, last := vg.Length(0), p.width()-l.width(text)
		from := min(f.left+3, last)
		if i > 0 && spans[i-1].tier == f.tier {
			first = spans[i-1].right
		}
		if i+1 < len(spans) && spans[i+1].tier == f.tier {
			last = min(last, spans[i+1].left-l.width(text))
		}
		if f.tier < mostStrips && from >= first {
			p.label(l, from, min(max(from, f.right-l.width(text)), last), f.top+stripHeight/2+0.5, text)
		}
	}
}
