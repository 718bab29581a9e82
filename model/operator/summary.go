package operator

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/report"
)

// incomplete heads the summary of a search that left systematic runs untried.
const incomplete = "INCOMPLETE"

// summary says how far a search got, and names what it found.
func (x *exploration) summary() string {
	name, found, planned := x.scenario.Name, "no finding", len(x.plan.Systematic)
	if len(x.scenario.Variants) > 1 {
		name += ", " + x.variant.Name
	}
	if len(x.causes) > 0 {
		found = annotate.Count(len(x.causes), "finding")
	}
	var text strings.Builder
	switch {
	case x.trouble != nil:
		fmt.Fprintf(&text, "%s: the search ended after %s: %v", name, annotate.Count(x.tried, "run"), x.trouble)
	case x.tried < planned:
		fmt.Fprintf(&text, "%s  %s: %s, but the budget ran out after %d of %d systematic runs.\n", incomplete, name, found, x.tried, planned)
		fmt.Fprintf(&text, "  To make them all, set Budget: %d * time.Second, or raise Jobs.", x.budgetNeeded()/time.Second)
	default:
		fmt.Fprintf(&text, "%s: %s in %d systematic and %d random runs", name, found, planned, x.tried-planned)
	}
	for _, cause := range x.causes {
		text.WriteString("\n  " + report.Printable(cause.symptoms[0].name()))
	}
	for _, a := range x.accept {
		fmt.Fprintf(&text, "\n  accepted, and seen in %s: %s", annotate.Count(x.met[a], "run"), report.Printable(a.String()))
	}
	for _, remark := range slices.Sorted(maps.Keys(x.remarks)) {
		fmt.Fprintf(&text, "\n  %s %s", annotate.Count(x.remarks[remark], "run"), remark)
	}
	return text.String()
}

// budgetNeeded is enough for the systematic runs at the pace so far, with a quarter to spare.
func (x *exploration) budgetNeeded() time.Duration {
	const unit = 5 * time.Second
	needed := x.took / time.Duration(x.tried) * time.Duration(len(x.plan.Systematic)*len(x.scenario.Variants))
	return (needed + needed/4).Truncate(unit) + unit
}
