package chart

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/simrun/report/internal/outline"
)

const mostLines = 3 // of a paragraph

func gap(height vg.Length) block { return block{height: height} }

func paragraph(l lettering, indent vg.Length, text string) block {
	lines := l.wrap(text, bodyWidth-indent, mostLines)
	return block{l.leading() * vg.Length(len(lines)), func(c draw.Canvas) {
		p := &pen{canvas: c}
		for i, line := range lines {
			p.text(l, indent, l.leading()*(vg.Length(i)+0.5), line)
		}
	}}
}

// heading writes a verdict and a title, and after them any remark.
func (s script) heading(size vg.Length, v outline.Verdict, title, remark string) block {
	verdict, strong := s.bold(size, verdictInk(v)), s.bold(size, ink)
	var titleAt vg.Length
	if v != outline.None {
		titleAt = verdict.width(v.String()) + size*0.7
	}
	room := bodyWidth - titleAt
	if remark != "" {
		room = bodyWidth / 2
	}
	title = strong.fit(title, room)
	rest := paragraph(s.regular(size, ink), titleAt+strong.width(title)+size*0.7, remark)
	return block{max(rest.height, strong.leading()) + 3, func(c draw.Canvas) {
		p := &pen{canvas: c}
		p.text(verdict, 0, strong.leading()/2, v.String())
		p.text(strong, titleAt, strong.leading()/2, title)
		rest.draw(c)
	}}
}
