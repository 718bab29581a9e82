package chart

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/simrun/report/internal/lanes"
	"example.com/simrun/report/internal/story"
	"example.com/simrun/report/internal/words"
	"example.com/simrun/sim"
)

const mostSteps = 36 // of one run

// step is a numbered event of a run's stories.
type step struct {
	sim.Event
	number int
	// follows is the index of the latest step that this one is a consequence of, or -1.
	follows int
	// A violation has its story, and the number of its causes that were skipped.
	story   *story.Story
	skipped int
}

// numberSteps puts the steps of a board's first stories in one order.
func numberSteps(b *lanes.Board) []step {
	var steps []step
	told := min(len(b.Stories), lanes.Told)
	for i := range told {
		s, room := &b.Stories[i], mostSteps/told-1
		skipped := max(len(s.Steps)-room, 0)
		steps = append(steps, step{Event: s.Event, story: s, skipped: skipped})
		for j, e := range s.Steps {
			if j < room/2 || j >= room/2+skipped {
				steps = append(steps, step{Event: e})
			}
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.ID, b.ID) })
	steps = slices.CompactFunc(steps, func(a, b step) bool { return a.ID == b.ID })
	for i := range steps {
		steps[i].number, steps[i].follows = i+1, -1
		for id := steps[i].Cause; id != 0 && steps[i].follows < 0; id = b.Trace.Event(id).Cause {
			steps[i].follows = slices.IndexFunc(steps[:i], func(s step) bool { return s.ID == id })
		}
	}
	return steps
}

// tell writes out the numbered steps, as a key to the lanes above.
func (s script) tell(r run) []block {
	const lead = 2*badgeRadius + 8
	when, who := s.regular(8.5, softInk), s.bold(8.5, ink)
	var whenWidth, whoWidth vg.Length
	for _, step := range r.steps {
		whenWidth = max(whenWidth, when.width(words.Moment(step.At)))
		whoWidth = max(whoWidth, who.width(who.fit(story.Speaker(step.Event), widestGutter)))
	}
	indent := lead + whenWidth + whoWidth + 2*gutterGap
	var blocks []block
	for _, step := range r.steps {
		what, text := s.regular(8.5, ink), story.Phrase(step.Event)
		if step.story != nil {
			what, text = s.bold(8.5, vermilion), text+" ["+step.story.Invariant+"]"
		}
		phrase := paragraph(what, indent, text)
		blocks = append(blocks, block{max(phrase.height, what.leading()) + 4, func(c draw.Canvas) {
			p, y := &pen{canvas: c}, badgeRadius+1
			p.badge(s, step, badgeRadius, y)
			p.text(when, lead+whenWidth-when.width(words.Moment(step.At)), y, words.Moment(step.At))
			p.text(who, lead+whenWidth+gutterGap, y, who.fit(story.Speaker(step.Event), widestGutter))
			phrase.draw(draw.Crop(c, 0, 0, 0, what.leading()/2-y))
		}})
		if step.story != nil {
			blocks = append(blocks, s.explain(step, indent)...)
		}
	}
	if untold := len(r.board.Stories) - lanes.Told; untold > 0 {
		blocks = append(blocks, paragraph(when, indent, "and "+words.Count(untold, "other kind")+" of finding"))
	}
	return blocks
}

func (s script) explain(violation step, indent vg.Length) []block {
	var blocks []block
	finding := violation.story
	if violation.skipped > 0 {
		text := "No room for " + words.Count(violation.skipped, "cause") + " from the middle of this story."
		blocks = append(blocks, paragraph(s.regular(8.5, softInk), indent, text))
	}
	if finding.Believed != "" {
		blocks = append(blocks, paragraph(s.regular(8.5, ink), indent, "Believed: "+finding.Believed))
	}
	if finding.Truth != "" {
		blocks = append(blocks, paragraph(s.regular(8.5, ink), indent, "In truth: "+finding.Truth))
	}
	return append(blocks, paragraph(s.regular(8.5, softInk), indent, finding.More()), gap(2))
}
