package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// box is a rectangle measured rightwards and downwards from a pen's origin.
type box struct{ left, top, right, bottom vg.Length }

func around(x, y, radius vg.Length) box { return box{x - radius, y - radius, x + radius, y + radius} }

func (b box) meets(o box) bool {
	return b.left < o.right && o.left < b.right && b.top < o.bottom && o.top < b.bottom
}

// pen draws on a canvas with the origin at its top left corner, and remembers
// the room that labels and symbols have taken.
type pen struct {
	canvas draw.Canvas
	taken  []box
	// crossed traces the arrows, which symbols may touch but labels should not.
	crossed []box
}

func (p *pen) width() vg.Length { return p.canvas.Size().X }

func (p *pen) point(x, y vg.Length) vg.Point {
	return vg.Point{X: p.canvas.Min.X + x, Y: p.canvas.Max.Y - y}
}

func (p *pen) free(b box) bool { return !slices.ContainsFunc(p.taken, b.meets) }
func (p *pen) take(b box)      { p.taken = append(p.taken, b) }

// text writes spelt text from x, with the middle of its letters at y.
func (p *pen) text(l lettering, x, y vg.Length, text string) {
	if text != "" {
		p.canvas.SetColor(l.ink)
		p.canvas.FillString(l.face, p.point(x, y+0.35*l.size()), text)
	}
}

// label writes spelt text in the first free room that starts between from and
// to, and reports whether there was any.
func (p *pen) label(l lettering, from, to, y vg.Length, text string) bool {
	const clearance, stride = 2, 3
	width := l.width(text)
	for x := from; x <= to; x += stride {
		room := box{x - clearance, y - 0.6*l.size(), x + width + clearance, y + 0.6*l.size()}
		if p.free(room) {
			p.take(room)
			p.text(l, x, y, text)
			return true
		}
	}
	return false
}

// centred is like label, for text that must be centred on x.
func (p *pen) centred(l lettering, x, y vg.Length, text string) bool {
	x -= l.width(text) / 2
	return p.label(l, x, x, y, text)
}

func (p *pen) fill(ink color.Color, b box) {
	p.polygon(ink, b.left, b.top, b.right, b.top, b.right, b.bottom, b.left, b.bottom)
}

// polygon and line take their corners as x, y, x, y…
func (p *pen) polygon(ink color.Color, xy ...vg.Length) { p.canvas.FillPolygon(ink, p.points(xy)) }

func (p *pen) line(style draw.LineStyle, xy ...vg.Length) { p.canvas.StrokeLines(style, p.points(xy)) }

func (p *pen) points(xy []vg.Length) []vg.Point {
	var points []vg.Point
	for pair := range slices.Chunk(xy, 2) {
		points = append(points, p.point(pair[0], pair[1]))
	}
	return points
}

func (p *pen) disc(ink color.Color, x, y, radius vg.Length) {
	// Four Bézier curves, because vgpdf draws small arcs as hexagons.
	const handle = 0.5523
	var path vg.Path
	dx, dy := radius, vg.Length(0)
	path.Move(p.point(x+dx, y+dy))
	for range 4 {
		path.CubeTo(p.point(x+dx-handle*dy, y+dy+handle*dx), p.point(x-dy+handle*dx, y+dx+handle*dy), p.point(x-dy, y+dx))
		dx, dy = -dy, dx
	}
	path.Close()
	p.canvas.SetColor(ink)
	p.canvas.Fill(path)
}

// arrow joins two points, stopping short of each by gap.
func (p *pen) arrow(ink color.Color, x0, y0, x1, y1, gap vg.Length) {
	const head, barb = 4.5, 2.2
	length := vg.Length(math.Hypot(float64(x1-x0), float64(y1-y0)))
	if length < 2*gap+head {
		return
	}
	dx, dy := (x1-x0)/length, (y1-y0)/length
	tipX, tipY := x1-gap*dx, y1-gap*dy
	neckX, neckY := tipX-head*dx, tipY-head*dy
	for along := gap; along < length-gap; along += head {
		p.crossed = append(p.crossed, around(x0+along*dx, y0+along*dy, 0.5))
	}
	p.line(solid(ink, 0.8), x0+gap*dx, y0+gap*dy, neckX, neckY)
	p.polygon(ink, tipX, tipY, neckX-barb*dy, neckY+barb*dx, neckX+barb*dy, neckY-barb*dx)
}

func solid(ink color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: ink, Width: width}
}
