package chart

import (
	"image/color"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"example.com/simrun/report/internal/words"
)

const (
	longestText  = 600 // characters; more never fits anywhere
	foreignWidth = 1.3 // ems allowed for a character that a viewer's own fonts draw
	lineSpacing  = 1.35
)

// script is the set of characters that a file format can show. Others are
// written as escapes, such as \u65e5.
type script uint8

const (
	anyScript     script = iota // SVG, whose viewer finds a font
	fontScript                  // PNG
	westernScript               // PDF
)

func hasGlyph(face font.Face, r rune) bool {
	glyph, err := face.Face.GlyphIndex(nil, r)
	return err == nil && glyph != 0
}

// lettering is a way of writing text.
type lettering struct {
	face   font.Face
	ink    color.Color
	script script
}

func (s script) regular(size vg.Length, ink color.Color) lettering {
	return lettering{font.DefaultCache.Lookup(font.Font{Typeface: "Liberation", Variant: "Sans"}, size), ink, s}
}

func (s script) bold(size vg.Length, ink color.Color) lettering {
	if s == westernScript {
		return s.regular(size, ink) // vgpdf can embed only one font
	}
	const boldWeight = 3 // of golang.org/x/image/font
	return lettering{font.DefaultCache.Lookup(font.Font{Typeface: "Liberation", Variant: "Sans", Weight: boldWeight}, size), ink, s}
}

func (l lettering) size() vg.Length    { return l.face.Font.Size }
func (l lettering) leading() vg.Length { return l.size() * lineSpacing }

func (l lettering) shows(r rune) bool {
	_, western := charmap.Windows1252.EncodeRune(r)
	return l.script == anyScript || hasGlyph(l.face, r) && (western || l.script == fontScript)
}

// spell turns any string into one that can be drawn.
func (l lettering) spell(text string) string {
	var b strings.Builder
	for _, r := range words.Clip(words.Printable(text), longestText) {
		if l.shows(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// width measures spelt text without kerning, which only some formats apply.
func (l lettering) width(text string) vg.Length {
	var width vg.Length
	for _, r := range text {
		width += l.advance(r)
	}
	return width
}

func (l lettering) advance(r rune) vg.Length {
	if r > '~' && !hasGlyph(l.face, r) {
		return foreignWidth * l.size()
	}
	return l.face.Width(string(r))
}

// prefix returns how many of the runes fit in width.
func (l lettering) prefix(runes []rune, width vg.Length) int {
	for i, r := range runes {
		if width -= l.advance(r); width < 0 {
			return i
		}
	}
	return len(runes)
}

// fit spells text and, if it is too wide, cuts out its middle: generated names
// differ at their ends.
func (l lettering) fit(text string, width vg.Length) string {
	runes := []rune(l.spell(text))
	if l.prefix(runes, width) == len(runes) {
		return string(runes)
	}
	head := l.prefix(runes, width/2)
	room := width - l.width(string(runes[:head])+"…")
	tail := len(runes)
	for ; room >= l.advance(runes[tail-1]); tail-- {
		room -= l.advance(runes[tail-1])
	}
	return string(runes[:head]) + "…" + string(runes[tail:])
}

// wrap spells text and breaks it into at most limit lines.
func (l lettering) wrap(text string, width vg.Length, limit int) []string {
	var lines []string
	for rest := l.spell(text); rest != ""; {
		runes := []rune(rest)
		n := l.prefix(runes, width)
		if n == len(runes) {
			return append(lines, rest)
		}
		if len(lines) == limit-1 {
			return append(lines, string(runes[:l.prefix(runes, width-l.advance('…'))])+"…")
		}
		line := string(runes[:max(n, 1)])
		if space := strings.LastIndexByte(line, ' '); space > len(line)/2 {
			line = line[:space]
		}
		lines = append(lines, line)
		rest = strings.TrimLeft(rest[len(line):], " ")
	}
	return lines
}
