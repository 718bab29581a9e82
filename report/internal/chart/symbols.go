package chart

import (
	"image/color"
	"strconv"

	"gonum.org/v1/plot/vg"

	"example.com/simrun/report/internal/lanes"
	"example.com/simrun/report/internal/outline"
	"example.com/simrun/sim"
)

// The hues are Okabe and Ito's, which stay apart under colour blindness. Tones
// also differ in lightness and thickness, and marks in shape.
var (
	ink        = rgb(0x1b1f24)
	softInk    = rgb(0x59636e)
	rule       = rgb(0xd1d7de)
	faintRule  = rgb(0xe9ecf0)
	paper      = rgb(0xffffff)
	blue       = rgb(0x0072b2)
	paleBlue   = rgb(0xe3f0f9)
	vermilion  = rgb(0xc44e00)
	green      = rgb(0x00795a)
	faultInk   = rgb(0x8c3a6b)
	faultShade = rgb(0xf6e6ef)
)

func rgb(hex uint32) color.Color {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

func verdictInk(v outline.Verdict) color.Color {
	return [...]color.Color{ink, green, softInk, vermilion}[v]
}

// toneLook is how the bar of a state is drawn.
type toneLook struct {
	fill, ink color.Color
	legend    string
}

var toneLooks = map[sim.Tone]toneLook{
	sim.Healthy: {rgb(0xa9d6f2), ink, "running or open"},
	sim.Waiting: {rgb(0xf5e663), ink, "waiting or shut"},
	sim.Ending:  {rgb(0xe69f00), ink, "stopping"},
	sim.Down:    {rgb(0x4a5058), paper, "down"},
}

const (
	markRadius  vg.Length = 4
	badgeRadius vg.Length = 6.5
)

// mark draws the symbol of a kind of event.
func (p *pen) mark(m lanes.Mark, x, y vg.Length) {
	const r = markRadius
	switch m {
	case lanes.Tick:
		p.line(solid(softInk, 0.6), x, y+3.5, x, y+7.5)
	case lanes.Heard:
		p.disc(ink, x, y, r-1)
		p.disc(paper, x, y, r-2)
	case lanes.Step:
		p.fill(faultInk, around(x, y, r-1))
	case lanes.Up:
		p.polygon(green, x, y-r, x+r, y+r-1, x-r, y+r-1)
	case lanes.Down:
		p.polygon(ink, x, y+r, x+r, y-r+1, x-r, y-r+1)
	case lanes.Odd:
		p.polygon(vermilion, x, y-r, x+r, y, x, y+r, x-r, y)
	case lanes.Kill:
		p.cross(paper, 3.4, x, y)
		p.cross(ink, 1.7, x, y)
	case lanes.Violation:
		p.disc(paper, x, y, r+2)
		p.disc(vermilion, x, y, r+1.3)
		p.cross(paper, 1.3, x, y)
	}
}

func (p *pen) outlineFault(b box) {
	p.line(solid(faultInk, 0.7), b.left, b.bottom, b.left, b.top, b.right, b.top, b.right, b.bottom)
}

func (p *pen) cross(ink color.Color, thickness, x, y vg.Length) {
	reach := 1.7 + thickness*0.7
	p.line(solid(ink, thickness), x-reach, y-reach, x+reach, y+reach)
	p.line(solid(ink, thickness), x-reach, y+reach, x+reach, y-reach)
}

// badge draws the number of a step of a story. The violation's is a red square.
func (p *pen) badge(s script, step step, x, y vg.Length) {
	if step.Kind == sim.Violation {
		p.fill(paper, around(x, y, badgeRadius+0.8))
		p.fill(vermilion, around(x, y, badgeRadius))
	} else {
		p.disc(paper, x, y, badgeRadius+0.8)
		p.disc(ink, x, y, badgeRadius)
	}
	digits, number := s.bold(8, paper), strconv.Itoa(step.number)
	p.text(digits, x-digits.width(number)/2, y, number)
}
