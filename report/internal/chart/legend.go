package chart

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/simrun/report/internal/lanes"
	"example.com/simrun/sim"
)

// legend collects what a picture uses as it is drawn, and so must come last.
type legend struct {
	tones                map[sim.Tone]bool
	marks                map[lanes.Mark]bool
	fault, curve, arrows bool
}

type legendEntry struct {
	text   string
	sample func(p *pen, x, y vg.Length)
}

func (g *legend) entries() []legendEntry {
	var entries []legendEntry
	add := func(used bool, text string, sample func(p *pen, x, y vg.Length)) {
		if used {
			entries = append(entries, legendEntry{text, sample})
		}
	}
	swatch := func(x, y vg.Length) box { return box{x - 7, y - 4, x + 7, y + 4} }
	for tone := sim.Healthy; tone <= sim.Down; tone++ {
		add(g.tones[tone], toneLooks[tone].legend, func(p *pen, x, y vg.Length) { p.fill(toneLooks[tone].fill, swatch(x, y)) })
	}
	add(g.fault, "fault", func(p *pen, x, y vg.Length) {
		p.fill(faultShade, swatch(x, y))
		p.outlineFault(swatch(x, y))
	})
	add(g.arrows, "leads to", func(p *pen, x, y vg.Length) { p.arrow(ink, x-7, y, x+7, y, 0) })
	add(g.curve, "ready replicas", func(p *pen, x, y vg.Length) { p.line(solid(blue, 1.6), x-7, y, x+7, y) })
	add(g.curve, "their bounds", func(p *pen, x, y vg.Length) {
		p.fill(paleBlue, swatch(x, y))
		p.line(boundLine, x-7, y-4, x+7, y-4)
		p.line(boundLine, x-7, y+4, x+7, y+4)
	})
	for _, m := range lanes.Marks()[1:] {
		add(g.marks[m], m.String(), func(p *pen, x, y vg.Length) { p.mark(m, x, y) })
	}
	add(g.marks[lanes.Tick], lanes.Tick.String(), func(p *pen, x, y vg.Length) { p.mark(lanes.Tick, x, y-5.5) })
	return entries
}

// block has room for every entry there could be, in two rows.
func (g *legend) block(s script) block {
	const sampleWidth, between, rowHeight = 18, 12, 14
	l := s.regular(8, softInk)
	return block{2 * rowHeight, func(c draw.Canvas) {
		p := &pen{canvas: c}
		x, y := vg.Length(0), vg.Length(rowHeight/2)
		for _, entry := range g.entries() {
			width := sampleWidth + l.width(entry.text)
			if x+width > p.width() {
				x, y = 0, y+rowHeight
			}
			entry.sample(p, x+7, y)
			p.text(l, x+sampleWidth, y, entry.text)
			x += width + between
		}
	}}
}
