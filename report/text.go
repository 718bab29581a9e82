package report

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"example.com/simrun/report/internal/outline"
	"example.com/simrun/report/internal/story"
	"example.com/simrun/report/internal/words"
	"example.com/simrun/sim"
)

const (
	storiesTold = 5  // for each variant
	actorWidth  = 32 // the widest that the column of actors is padded
	barWidth    = 20
	proseWidth  = 100
)

// style is the parameter of an ANSI graphic rendition.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
)

// terminal writes [Text]. Every string from outside goes through paint.
type terminal struct {
	*bufio.Writer
	colour bool
}

func writeText(w io.Writer, o Options, write func(*terminal)) error {
	t := &terminal{bufio.NewWriter(w), o.Colour}
	write(t)
	return t.Flush()
}

func (t *terminal) paint(s style, text string) string {
	text = Printable(text)
	if !t.colour || s == plain {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

func (t *terminal) badge(v outline.Verdict) string {
	return t.paint([...]style{plain, green, yellow, red}[v], v.String())
}

func (t *terminal) field(indent string, s style, label, text string) {
	if text != "" {
		fmt.Fprintf(t, "%s%s %s\n", indent, t.paint(s, label+":"), t.paint(plain, text))
	}
}

// prose writes text wrapped between words.
func (t *terminal) prose(text string) {
	line := ""
	for word := range strings.FieldsSeq(text) {
		if line != "" && len(line)+len(word) >= proseWidth {
			fmt.Fprintln(t, t.paint(faint, line[1:]))
			line = ""
		}
		line += " " + word
	}
	if line != "" {
		fmt.Fprintln(t, t.paint(faint, line[1:]))
	}
}

func (t *terminal) notes(notes []string) {
	for _, note := range notes {
		t.field("", faint, "note", words.Paragraph(note))
	}
}

func (t *terminal) report(r Report) {
	for i, s := range r.Scenarios {
		if i > 0 {
			fmt.Fprintln(t)
		}
		t.scenario(s)
	}
	if len(r.Scenarios) > 1 || len(r.Skipped) > 0 {
		v, summary := r.summary()
		fmt.Fprintf(t, "\n%s  %s\n", t.badge(v), t.paint(bold, summary))
	}
}

func (t *terminal) scenario(s Scenario) {
	fmt.Fprintf(t, "%s  %s\n", t.badge(s.verdict()), t.paint(bold, s.Name))
	t.prose(s.Description)
	t.notes(s.Notes)
	apart := true
	for _, v := range s.Variants {
		long := len(v.broken()) > 0
		if apart || long {
			fmt.Fprintln(t)
		}
		apart = long
		fmt.Fprintf(t, "  %s  %s: %s\n", t.badge(v.verdict()), t.paint(bold, v.title()), t.paint(plain, v.outcome()))
		t.details("    ", v)
	}
}

// details writes all that follows a variant's verdict.
func (t *terminal) details(indent string, v Variant) {
	stories := story.All(v.Trace)
	for i, s := range stories[:min(len(stories), storiesTold)] {
		if i > 0 {
			fmt.Fprintln(t)
		}
		t.story(indent, s)
	}
	if untold := len(stories) - storiesTold; untold > 0 {
		fmt.Fprintf(t, "%sand %s of finding\n", indent, words.Count(untold, "other kind"))
	}
	for _, line := range v.harm() {
		t.field(indent, yellow, "observed", line)
	}
	for _, flaw := range v.Flaws {
		t.field(indent, bold, "known", flaw.String())
		t.field(indent, bold, "today", flaw.Workaround)
	}
	t.field(indent, faint, "note", v.Note)
	for _, warning := range v.Warnings {
		t.field(indent, yellow, "warning", warning)
	}
	t.field(indent, faint, "prevented by", words.List(v.PreventedBy, "or"))
	if len(stories) > 0 || len(v.broken()) > 0 || v.verdict() != outline.Passed {
		t.field(indent, faint, "replay", Command(v.Replay...))
	}
}

func (t *terminal) story(indent string, s story.Story) {
	when := len(words.Moment(s.Event.At))
	who := 0
	for _, e := range append([]sim.Event{s.Event}, s.Steps...) {
		who = min(max(who, utf8.RuneCountInString(story.Speaker(e))), actorWidth)
	}
	for _, e := range s.Steps {
		fmt.Fprintf(t, "%s%s  %-*s  %s\n", indent, t.paint(faint, fmt.Sprintf("%*s", when, words.Moment(e.At))),
			who, t.paint(plain, e.Actor), t.paint(plain, story.Phrase(e)))
	}
	fmt.Fprintf(t, "%s%s  %s\n", indent, t.paint(faint, words.Moment(s.Event.At)),
		t.paint(red, fmt.Sprintf("%-*s  %s [%s]", who, story.Speaker(s.Event), s.Message, s.Invariant)))
	t.field(indent, bold, "believed", s.Believed)
	t.field(indent, bold, "in truth", s.Truth)
	if more := s.More(); more != "" {
		fmt.Fprintf(t, "%s%s\n", indent, t.paint(plain, more))
	}
}

func (t *terminal) sweep(s Sweep) {
	fmt.Fprintf(t, "%s: %s\n", t.paint(bold, s.Name), t.paint(plain, s.conclusion()))
	t.notes(s.Notes)
	width := utf8.RuneCountInString(Printable(s.Key))
	for _, p := range s.Points {
		width = max(width, len(s.label(p.Value)))
	}
	fmt.Fprintf(t, "\n  %*s  runs that violate\n", width, t.paint(plain, s.Key))
	for _, p := range s.Points {
		filled := min(int(math.Ceil(p.share()*barWidth)), barWidth)
		bar := t.paint(red, strings.Repeat("#", filled)) + t.paint(faint, strings.Repeat(".", barWidth-filled))
		fmt.Fprintf(t, "  %*s  %s %4s  %d of %d\n", width, s.label(p.Value), bar, words.Percent(p.Violating, p.Runs), p.Violating, p.Runs)
	}
}
