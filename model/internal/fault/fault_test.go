package fault

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"example.com/simrun/scenarios/spec"
)

// plainest is dice that always make the plainest choice.
type plainest struct{ added []spec.Action }

func (*plainest) IntN(int) int                    { return 0 }
func (*plainest) Length() time.Duration           { return time.Minute }
func (*plainest) ShortLength() time.Duration      { return time.Second }
func (*plainest) Pod(bool) (spec.Selection, bool) { return spec.Selection{}, true }
func (d *plainest) Add(a spec.Action)             { d.added = append(d.added, a) }

// Every verb of the format has a fault, and a draw that makes one.
func TestEveryFaultIsDrawn(t *testing.T) {
	drawn := map[spec.Verb]bool{}
	for _, d := range Draws() {
		dice := &plainest{}
		dice.Add(d.Make(Aim{Dice: dice, Process: "kubelet/n", Worker: "kubelet/n/loop", Feed: "kubelet/n/api", Kubelet: true, Span: time.Minute, Blip: time.Second}))
		action := dice.added[0]
		if action.Verb() != cmp.Or(d.Verb, spec.VerbRestart) || Of(action).String() == "" || d.Odds < 1 {
			t.Errorf("%s draws %+v, one time in %d", d.Name, action, d.Odds)
		}
		if f, ok := Of(action).(Lasting); ok && End(spec.Step{At: 1, When: &spec.Trigger{After: 2}, Action: f.WithSpan(4)}) != 7 {
			t.Errorf("%s does not end when its span does", d.Name)
		}
		// What "default" means can never change.
		if d.Default != slices.Contains([]string{"restart", "delay", "disconnect", "pause", "outage", "refuse", "lose-reply", "crash"}, d.Name) {
			t.Errorf("%s is a default: %t", d.Name, d.Default)
		}
		drawn[d.Verb] = true
	}
	for _, verb := range spec.Faults() {
		if !drawn[verb] {
			t.Errorf("%s has no draw", verb)
		}
	}
}
