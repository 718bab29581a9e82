package scripttest

import (
	"fmt"
	"slices"
	"strings"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/lockstep"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// noted is the kind of the events that a script's own commands report.
const noted sim.Kind = "noted"

// transcript puts a trace into words. It names the objects that a controller
// creates after their owners, in order, so that no hash appears in a script.
type transcript struct {
	trace sim.Trace
	read  int
	// shown are patterns for the kinds of event to print.
	shown []string
	// statuses is set if controllers' status writes are printed too.
	statuses bool
	aliases  map[*api.Key]string
	children map[*api.Key]int
	renames  []string // pairs of name and alias, newest first
}

func newTranscript() *transcript {
	return &transcript{shown: []string{"*"}, aliases: map[*api.Key]string{}, children: map[*api.Key]int{}}
}

func (t *transcript) observe(by api.Author, change *api.Change) {
	m := change.Object().Metadata()
	if change.Old != nil {
		return
	}
	t.aliases[m.Key] = m.Key.Name
	if owner := m.Controller().Key; owner != nil && by != lockstep.User {
		t.children[owner]++
		t.aliases[m.Key] = fmt.Sprint(t.aliases[owner], "-", t.children[owner])
		t.renames = append([]string{m.Key.Name, t.aliases[m.Key]}, t.renames...)
	}
}

// realName undoes an alias.
func (t *transcript) realName(name string) string {
	if i := slices.Index(t.renames, name); i%2 == 1 {
		return t.renames[i-1]
	}
	return name
}

func (t *transcript) shows(e sim.Event) bool {
	return e.Kind == noted || (e.Actor != lockstep.User.Name &&
		(t.statuses || !strings.HasPrefix(e.Message(), "reports ")) &&
		slices.ContainsFunc(t.shown, func(p string) bool { return spec.Pattern(p).Match(string(e.Kind)) }))
}

// flush describes the events since the last call, each after a line break. Those
// of one actor, kind and instant have no order of their own, and are sorted.
func (t *transcript) flush() string {
	var lines []string
	var last sim.Event
	tied, rename := 0, strings.NewReplacer(t.renames...)
	for _, e := range t.trace.Events[t.read:] {
		if !t.shows(e) {
			continue
		}
		if e.At != last.At || e.Actor != last.Actor || e.Kind != last.Kind || e.Kind == noted {
			tied = len(lines)
		}
		lines, last = append(lines, fmt.Sprintf("\n%.2f %s %s", e.At.Seconds(), e.Actor, rename.Replace(e.Message()))), e
		slices.Sort(lines[tied:])
	}
	t.read = len(t.trace.Events)
	return strings.Join(lines, "")
}
