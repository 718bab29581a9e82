package listing

import (
	"fmt"
	"io"

	"example.com/simrun/model/explore"
	"example.com/simrun/report"
	"example.com/simrun/scenarios/spec"
)

// Proof prints the outcome of a systematic search that had no finding.
func Proof(w io.Writer, name string, v spec.Variant, p *explore.Proof, interrupted bool) {
	verdict, outcome := "NO VERDICT", "a run used up its event budget, so this is no proof"
	switch {
	case p.Complete:
		verdict, outcome = "ok", "complete within these bounds, and no ordering violates"
	case interrupted:
		outcome = "interrupted with orderings left to try, so this is no proof"
	case p.Orderings >= p.Bounds.MaxOrderings:
		outcome = "there are more orderings than --max-orderings, so this is no proof; raise it, or lower --delays"
	}
	fmt.Fprintf(w, "%s  %s (%s): %s\n", verdict, report.Printable(name), v.Era, outcome)
	rows := [][]string{
		{"tried", fmt.Sprintf("%s, of which %d ended early at a state already seen", Count(p.Orderings, "ordering"), p.Pruned)},
		{"checks", join(v.Checks, ", ")},
		{"delays", fmt.Sprintf("up to %d in a run", p.Bounds.Delays)},
	}
	table(w, "  ", append(rows, wrapped("bounds", p.Bounds.Reduction, proseWidth-len("bounds"))...))
}
