// Package page writes a self-contained HTML report.
//
// Verdicts and stories are plain HTML. Timelines are drawn by the scripts in
// assets, from as much of each trace as the page's budget allows.
package page

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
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
	// With an index there may be hundreds of traces. Each is compressed, to about a tenth, and has
	// a budget of its own.
	indexedTrace, indexedPassingTrace = 2 << 20, 512 << 10
	leastSource                       = 64 << 10 // of a section that has not passed
	mostStories                       = 8        // of one run
	longestName                       = 100      // characters, of a file
	longestText                       = 1000     // characters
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
	Clock    string
	Cells    [][]cell // of the index
	Marks    []lanes.Mark
	Chapters []chapter
}

type chapter struct {
	outline.Section
	Scenario, Mend listing
	Columns        []column
	Traced         bool
}

type column struct {
	outline.Run
	Stories []story.Story
	Untold  int
	// Data is the timeline as JSON, or that compressed into a JSON string, and LeftOut says what it lacks.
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
	if doc.Index != nil {
		c.Cells = cells(doc)
	}
	if !doc.Start.IsZero() {
		c.Clock = doc.Start.Format("2006-01-02 15:04:05.999Z07:00")
	}
	c.Chapters, err = chapters(doc.Sections, doc.Index != nil)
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

func chapters(sections []outline.Section, indexed bool) ([]chapter, error) {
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
		traceShare, sourceShare := traceBudget/max(traces, 1), sourceBudget/len(sections)
		if s.Verdict != outline.Passed {
			sourceShare = max(sourceShare, leastSource)
		}
		if indexed && s.Verdict == outline.Passed {
			traceShare = indexedPassingTrace
		} else if indexed {
			traceShare = indexedTrace
		}
		c := chapter{
			Section: s, Mend: newListing(s.Remedy, "", sourceBudget),
			Scenario: newListing(s.Source, words.Clip(words.Printable(cmp.Or(s.File, "scenario")), longestName)+".yaml", sourceShare),
		}
		if err := c.fill(traceShare, indexed); err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}

// fill makes a column of each run, with about so many bytes of its trace.
func (c *chapter) fill(budget int, compressed bool) error {
	parted := differences(c.Runs)
	for i, b := range lanes.ArrangeAround(c.Workload, c.Traces()...) {
		c.Columns = append(c.Columns, column{Run: c.Runs[i], Difference: parted[i]})
		if b == nil {
			continue
		}
		var named []sim.EventID
		for _, d := range parted {
			if d != nil && d.Run == i && d.Event.ID != 0 {
				named = append(named, d.Event.ID)
			}
		}
		data, leftOut, err := pack(b, named, budget)
		if err == nil && compressed {
			data, err = compress(data)
		}
		if err != nil {
			return err
		}
		col := &c.Columns[i]
		col.Stories = b.Stories[:min(len(b.Stories), mostStories)]
		col.Untold, col.Data, col.LeftOut = len(b.Stories)-len(col.Stories), template.JS(data), leftOut
		c.Traced = true
	}
	return nil
}

// compress returns a JSON string of data, in gzip and then base64.
func compress(data []byte) ([]byte, error) {
	var small bytes.Buffer
	w := gzip.NewWriter(&small)
	_, err := w.Write(data)
	err = errors.Join(err, w.Close())
	if err != nil {
		return nil, err
	}
	return json.Marshal(small.Bytes())
}
