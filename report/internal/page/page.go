// Package page writes a self-contained HTML report.
//
// Verdicts and stories are plain HTML. Timelines are drawn by the scripts in
// assets, from as much of each trace as the page's budget allows.
package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"strings"

	"example.com/simrun/report/internal/lanes"
	"example.com/simrun/report/internal/outline"
	"example.com/simrun/report/internal/story"
	"example.com/simrun/report/internal/words"
	"example.com/simrun/sim"
)

const (
	traceBudget  = 7 << 20 // bytes, shared by a page's traces
	sourceBudget = 1 << 20 // bytes, shared by its scenario files
	mostStories  = 8       // of one run
	longestText  = 1000    // characters
)

//go:embed assets
var assets embed.FS

// content is what the template reads.
type content struct {
	outline.Document
	Name     string
	Policy   string
	Style    template.CSS
	Script   template.JS
	Picture  template.URL
	Clock    string
	Marks    []lanes.Mark
	Chapters []chapter
}

type chapter struct {
	outline.Section
	Text, TextLeftOut string
	Columns           []column
	Traced            bool
}

type column struct {
	outline.Run
	Stories []story.Story
	Untold  int
	// Data is the timeline as JSON, and LeftOut says what it lacks.
	Data       template.JS
	LeftOut    string
	Difference *difference
}

// Write writes the document as one page that loads nothing else.
func Write(w io.Writer, doc outline.Document) error {
	layout, err := template.New("page.html").Funcs(template.FuncMap{
		"text": text, "prose": words.Paragraph, "phrase": story.Phrase, "speaker": story.Speaker,
		"moment": words.Moment, "count": words.Count,
	}).ParseFS(assets, "assets/page.html")
	if err != nil {
		return err
	}
	c, err := compose(doc)
	if err != nil {
		return err
	}
	return layout.Execute(w, c)
}

func text(s string) string { return words.Clip(words.Printable(s), longestText) }

func compose(doc outline.Document) (content, error) {
	style, err := join("assets/*.css")
	if err != nil {
		return content{}, err
	}
	script, err := join("assets/*.js")
	if err != nil {
		return content{}, err
	}
	c := content{
		Document: doc, Name: doc.Title, Style: template.CSS(style), Script: template.JS(script), Marks: lanes.Marks(),
		Policy: fmt.Sprintf("default-src 'none'; img-src data:; style-src '%s'; script-src '%s'", hash(style), hash(script)),
	}
	if c.Name == "" && len(doc.Sections) > 0 {
		c.Name = doc.Sections[0].Title
	}
	if doc.Figure != nil {
		c.Picture = template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(doc.Figure))
	}
	if !doc.Start.IsZero() {
		c.Clock = doc.Start.Format("15:04:05.999")
	}
	c.Chapters, err = chapters(doc.Sections)
	return c, err
}

// join concatenates assets in the order of their names.
func join(pattern string) (string, error) {
	names, err := fs.Glob(assets, pattern)
	if err != nil {
		return "", err
	}
	var all strings.Builder
	for _, name := range names {
		source, err := assets.ReadFile(name)
		if err != nil {
			return "", err
		}
		all.Write(source)
	}
	// A browser hashes inline text after it has normalised line endings.
	return strings.ReplaceAll(all.String(), "\r\n", "\n"), nil
}

func hash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

func chapters(sections []outline.Section) ([]chapter, error) {
	traces := 0
	for _, s := range sections {
		for _, run := range s.Runs {
			if run.Trace != nil {
				traces++
			}
		}
	}
	var all []chapter
	for _, s := range sections {
		c := chapter{Section: s}
		c.Text, c.TextLeftOut = excerpt(s.Source, sourceBudget/len(sections))
		for i, board := range lanes.Arrange(s.Traces()...) {
			col := column{Run: s.Runs[i]}
			if board != nil {
				c.Traced = true
				col.Difference = firstDifference(s.Runs, i)
				if err := col.fill(board, traceBudget/traces); err != nil {
					return nil, err
				}
			}
			c.Columns = append(c.Columns, col)
		}
		all = append(all, c)
	}
	return all, nil
}

func (c *column) fill(b *lanes.Board, budget int) error {
	c.Stories = b.Stories[:min(len(b.Stories), mostStories)]
	c.Untold = len(b.Stories) - len(c.Stories)
	var differs sim.EventID
	if c.Difference != nil {
		differs = c.Difference.Event.ID
	}
	data, leftOut, err := pack(b, differs, budget)
	c.Data, c.LeftOut = template.JS(data), leftOut
	return err
}

// excerpt returns the lines of source that fit in budget once they are escaped.
func excerpt(source string, budget int) (kept, leftOut string) {
	var b strings.Builder
	lines := words.Lines(source)
	for i, line := range lines {
		const widestEscape = len("&#43;")
		budget -= len(template.HTMLEscapeString(line)) + strings.Count(line, "+")*widestEscape + 1
		if budget < 0 {
			return b.String(), "Left out: the last " + words.Count(len(lines)-i, "line") + "."
		}
		b.WriteString(line + "\n")
	}
	return b.String(), ""
}
