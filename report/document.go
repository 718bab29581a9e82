package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"

	"example.com/simrun/report/internal/chart"
	"example.com/simrun/report/internal/outline"
	"example.com/simrun/report/internal/page"
	"example.com/simrun/report/internal/words"
)

func writeDocument(w io.Writer, f Format, doc outline.Document) error {
	if f == HTML {
		return page.Write(w, doc)
	}
	return writePicture(w, f, chart.Timeline(doc))
}

func writePicture(w io.Writer, f Format, p chart.Picture) error {
	switch f {
	case SVG:
		return p.WriteSVG(w)
	case PNG:
		return p.WritePNG(w)
	case PDF:
		return p.WritePDF(w)
	default:
		return fmt.Errorf("these results cannot be written as %q", f)
	}
}

func (r Report) document() outline.Document {
	doc := outline.Document{Start: r.Start, Notes: r.skipNotes()}
	if len(r.Scenarios) != 1 {
		doc.Verdict, doc.Title = r.summary()
	}
	for _, s := range r.Scenarios {
		section := outline.Section{Title: s.Name, Description: s.Description, Verdict: s.verdict(), Notes: s.Notes, Source: s.Source, File: s.Name}
		for _, v := range s.Variants {
			section.Runs = append(section.Runs, v.run(v.verdict(), v.outcome()))
		}
		doc.Sections = append(doc.Sections, section)
	}
	return doc
}

func (v Variant) run(verdict outline.Verdict, outcome string) outline.Run {
	run := outline.Run{Title: v.title(), Outcome: outcome, Verdict: verdict, Seed: v.Seed, Replay: Command(v.Replay...), Trace: v.Trace}
	for _, line := range v.harm() {
		run.Notes = append(run.Notes, "Observed: "+line)
	}
	for _, flaw := range v.Flaws {
		run.Notes = append(run.Notes, "Known: "+flaw.String())
		if flaw.Workaround != "" {
			run.Notes = append(run.Notes, "Today: "+flaw.Workaround)
		}
	}
	if v.Note != "" {
		run.Notes = append(run.Notes, "Note: "+v.Note)
	}
	for _, warning := range v.Warnings {
		run.Notes = append(run.Notes, "Warning: "+warning)
	}
	if len(v.PreventedBy) > 0 {
		run.Notes = append(run.Notes, "Prevented by "+words.List(v.PreventedBy, "or"))
	}
	return run
}

func (s Search) document() outline.Document {
	doc := outline.Document{Start: s.Start, Notes: s.Notes}
	doc.Verdict, doc.Title = s.summary()
	for i, group := range s.causes() {
		d := group[0]
		run := d.Run.run(outline.None, "")
		run.Title = Variant{Name: "the shrunk scenario", Era: d.Run.Era}.title()
		if d.Confirmation != "" {
			run.Notes = append(run.Notes, "Real: "+d.Confirmation)
		}
		for _, each := range group {
			if each.File != "" {
				run.Notes = append(run.Notes, "Saved as "+each.File)
			}
		}
		doc.Sections = append(doc.Sections, outline.Section{
			Title: fmt.Sprintf("%d. %s", i+1, invariantsOf(group)), Description: d.outcome(), Runs: []outline.Run{run},
			Source: d.Source, File: fmt.Sprintf("%d-%s", i+1, d.Invariant),
		})
	}
	if len(s.Reached) > 0 {
		doc.Table = &outline.Table{Title: "What the search reached", Head: []string{"Event", "Runs", "Share"}}
	}
	for _, kind := range slices.Sorted(maps.Keys(s.Reached)) {
		doc.Table.Rows = append(doc.Table.Rows, []string{kind, words.Number(s.Reached[kind]), words.Percent(s.Reached[kind], s.Runs)})
	}
	return doc
}

func (s Sweep) shares() chart.Shares {
	shares := chart.Shares{
		Title: s.Name, Conclusion: s.conclusion(), Note: words.Paragraph(strings.Join(s.remarks(), "; ")),
		Replay: Command(s.Replay...), Key: s.Key, Durations: s.Durations, Label: s.label,
	}
	for _, p := range s.Points {
		shares.Points = append(shares.Points, plotter.XY{X: float64(p.Value), Y: p.share()})
	}
	return shares
}

func (s Sweep) document() outline.Document {
	curve := &outline.Curve{Key: s.Key}
	for _, tick := range s.shares().Ticks() {
		curve.Ticks = append(curve.Ticks, outline.Point{X: tick.Value, Label: tick.Label})
	}
	table := &outline.Table{Title: "Runs at each value", Head: []string{s.Key, "Runs", "Violating", "Share"}}
	for _, p := range s.Points {
		value, share := s.label(p.Value), words.Percent(p.Violating, p.Runs)
		curve.Points = append(curve.Points, outline.Point{X: float64(p.Value), Y: p.share(), Label: value + ": " + share})
		table.Rows = append(table.Rows, []string{value, words.Number(p.Runs), words.Number(p.Violating), share})
	}
	return outline.Document{Title: s.Name + ": " + s.conclusion(), Notes: s.remarks(), Replay: Command(s.Replay...), Curve: curve, Table: table}
}
