// Package chart draws timelines and curves with gonum/plot.
//
// A picture is a column of blocks. Each block knows its height before it is
// drawn, and draws a label only where there is room, so no two labels overlap.
package chart

import (
	"bytes"
	"image/color"
	"io"

	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

const (
	pageWidth vg.Length = 780
	margin    vg.Length = 18
	bodyWidth           = pageWidth - 2*margin
	pngDPI              = 144
)

// block is a strip of a picture, as wide as its body.
type block struct {
	height vg.Length
	draw   func(draw.Canvas) // nil for a gap
}

// Picture lays itself out for the characters that a file format can show.
type Picture struct{ layOut func(script) []block }

func heightOf(blocks []block) vg.Length {
	var height vg.Length
	for _, b := range blocks {
		height += b.height
	}
	return height
}

// render draws the picture on a canvas that open makes at the size needed.
func render[C vg.Canvas](p Picture, s script, open func(w, h vg.Length) C) C {
	blocks := p.layOut(s)
	height := heightOf(blocks) + 2*margin
	canvas := open(pageWidth, height)
	page := draw.NewCanvas(canvas, pageWidth, height)
	page.SetColor(color.White)
	page.Fill(page.Path())
	top := height - margin
	for _, b := range blocks {
		if b.draw != nil {
			b.draw(draw.Crop(page, margin, -margin, top-b.height, top-height))
		}
		top -= b.height
	}
	return canvas
}

// WriteSVG writes the picture as SVG.
func (p Picture) WriteSVG(w io.Writer) error {
	var svg bytes.Buffer
	if _, err := render(p, anyScript, vgsvg.New).WriteTo(&svg); err != nil {
		return err
	}
	// Few machines have Liberation Sans, but the others have the same widths.
	const family = `style="font-family:Liberation Sans`
	_, err := w.Write(bytes.ReplaceAll(svg.Bytes(), []byte(family), []byte(family+",Arial,Helvetica,sans-serif")))
	return err
}

// WritePNG writes the picture as PNG.
func (p Picture) WritePNG(w io.Writer) error {
	canvas := render(p, fontScript, func(w, h vg.Length) *vgimg.Canvas {
		return vgimg.NewWith(vgimg.UseWH(w, h), vgimg.UseDPI(pngDPI))
	})
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(w)
	return err
}

// WritePDF writes the picture as a PDF of one page.
func (p Picture) WritePDF(w io.Writer) error {
	_, err := render(p, westernScript, func(w, h vg.Length) pdfCanvas { return pdfCanvas{vgpdf.New(w, h)} }).WriteTo(w)
	return err
}

// pdfCanvas encodes text as Windows-1252, which vgpdf's fonts expect.
type pdfCanvas struct{ *vgpdf.Canvas }

func (c pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	var encoded []byte
	for _, r := range text {
		b, _ := charmap.Windows1252.EncodeRune(r)
		encoded = append(encoded, b)
	}
	c.Canvas.FillString(face, at, string(encoded))
}
