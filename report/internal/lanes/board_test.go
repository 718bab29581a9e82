package lanes

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/simrun/sim"
)

func names(lanes []*Lane) string {
	var all []string
	for _, l := range lanes {
		all = append(all, l.Name)
	}
	return strings.Join(all, " ")
}

func TestEventsFindTheirLanes(t *testing.T) {
	b := Arrange(&sim.Trace{Lanes: []sim.Lane{
		{Name: "pod/a", Role: sim.Subject, Parent: "kubelet"}, {Name: "controller"},
		{Name: "kubelet"}, {Name: "kubelet/api", Role: sim.Input, Parent: "kubelet"},
	}, Events: []sim.Event{{ID: 1, Actor: "scenario", Object: "rs/a"}}})[0]
	for _, c := range [][3]string{
		{"kubelet", "pod/a", "pod/a"}, {"scenario", "pod/a", "pod/a"}, {"controller", "pod/a", "controller"},
		{"kubelet", "pod/b", "kubelet"}, {"scenario", "rs/a", "scenario"},
	} {
		if got := b.Of(sim.Event{Actor: c[0], Object: c[1]}).Name; got != c[2] {
			t.Errorf("%s acting on %s is on %s, want %s", c[0], c[1], got, c[2])
		}
	}
	if got, want := names(b.Lanes), "scenario kubelet/api kubelet pod/a controller"; got != want {
		t.Errorf("the lanes are %s, want %s", got, want)
	}
}

// Every kubelet is restarted and every pod changes, but only the last is harmed.
// Its lanes are shown, in the harmless run too, and neither crowd hides the other.
func TestFoldingKeepsTheStoryAndASampleOfTheRest(t *testing.T) {
	var harmless sim.Trace
	for n := range 500 {
		kubelet, pod := fmt.Sprint("kubelet/", n), fmt.Sprint("pod/", n)
		harmless.Lanes = append(harmless.Lanes, sim.Lane{Name: kubelet}, sim.Lane{Name: kubelet + "/api", Role: sim.Input, Parent: kubelet},
			sim.Lane{Name: pod, Role: sim.Subject, Parent: kubelet})
		harmless.Windows = append(harmless.Windows, sim.Window{Lane: kubelet})
		harmless.States = append(harmless.States, sim.State{At: time.Second, Lane: pod})
	}
	harmful := harmless
	harmful.Events = []sim.Event{{ID: 1, Kind: sim.Violation, Actor: "kubelet/499", Object: "pod/499", Note: sim.Finding{}}}
	for _, b := range Arrange(&harmful, &harmless) {
		shown, folded := b.Pick(10)
		if got, want := names(shown), "kubelet/0 pod/0 kubelet/1 pod/1 kubelet/2 pod/2 pod/3 pod/4 kubelet/499 pod/499"; got != want {
			t.Errorf("shown: %s, want %s", got, want)
		}
		if got, want := Describe(folded), "500 feeds, 496 kubelets and 494 pods"; got != want {
			t.Errorf("folded: %s, want %s", got, want)
		}
	}
}

func TestEventsFollowAPodToItsOtherNode(t *testing.T) {
	b := Arrange(&sim.Trace{
		Lanes:  []sim.Lane{{Name: "one"}, {Name: "two"}, {Name: "pod/a", Parent: "one"}, {Name: "pod/a #2", Parent: "two"}},
		States: []sim.State{{Lane: "pod/a", Tone: sim.Healthy}, {At: 5, Lane: "pod/a"}, {At: 6, Lane: "pod/a #2", Tone: sim.Healthy}},
	})[0]
	for _, c := range []struct {
		at          time.Duration
		actor, want string
	}{{1, "scenario", "pod/a"}, {9, "scenario", "pod/a #2"}, {9, "one", "pod/a"}, {1, "two", "pod/a #2"}} {
		if got := b.Of(sim.Event{At: c.at, Actor: c.actor, Object: "pod/a"}).Name; got != c.want {
			t.Errorf("%+v is on %s", c, got)
		}
	}
}
