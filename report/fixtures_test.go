package report_test

import (
	"bytes"
	"fmt"
	"io"
	"testing"
	"time"

	"example.com/simrun/report"
	"example.com/simrun/sim"
)

const (
	ms  = time.Millisecond
	sec = time.Second

	// hostile tries to be markup, a terminal command and a shell command.
	hostile = "</script><img src=x onerror=alert(1)>]]>&\"'$(id)\x1b[2J\x00\xff\u202e\n日本語 é✓"
)

// sketch builds a trace by hand.
type sketch struct{ sim.Trace }

func (s *sketch) lane(name string, role sim.Role, parent, state string) {
	s.Lanes = append(s.Lanes, sim.Lane{Name: name, Role: role, Parent: parent})
	s.state(0, name, state, sim.Healthy)
}

func (s *sketch) state(at time.Duration, lane, label string, tone sim.Tone) {
	s.States = append(s.States, sim.State{At: at, Lane: lane, Label: label, Tone: tone})
}

func (s *sketch) event(at time.Duration, cause sim.EventID, kind sim.Kind, actor, object string, note fmt.Stringer) sim.EventID {
	id := sim.EventID(len(s.Events) + 1)
	s.Events = append(s.Events, sim.Event{ID: id, Cause: cause, At: at, Kind: kind, Actor: actor, Object: object, Note: note})
	return id
}

func (s *sketch) fault(from, to time.Duration, kind sim.Kind, lane, verb string) sim.EventID {
	id := s.event(from, 0, kind, "scenario", lane, sim.Text(fmt.Sprintf("%ss %s for %s", verb, lane, to-from)))
	s.Windows = append(s.Windows, sim.Window{From: from, To: to, Lane: lane, Label: verb, Event: id})
	return id
}

// race is a restarted kubelet that, unless fixed, kills its pods 3 ms after it
// hears from the first of its two sources. The other nodes do nothing.
func race(fixed bool, nodes int, pods ...string) *sim.Trace {
	const kubelet, api, file, gate = "kubelet/node-1", "kubelet/node-1/api", "kubelet/node-1/file", "kubelet/node-1/gate"
	s := &sketch{sim.Trace{End: 12 * time.Minute}}
	for n := 1; n <= nodes; n++ {
		name := fmt.Sprintf("kubelet/node-%d", n)
		s.lane(name, sim.Component, "", "up")
		s.lane(name+"/api", sim.Input, name, "seen")
		s.lane(name+"/file", sim.Input, name, "seen")
		s.lane(name+"/gate", sim.Gate, name, "open")
	}
	s.lane("pod/log-agent", sim.Subject, kubelet, "ready")
	for _, pod := range pods {
		s.lane(pod, sim.Subject, kubelet, "ready")
		s.Beliefs = append(s.Beliefs, sim.Belief{Holder: kubelet, Subject: pod, Value: "wanted"},
			sim.Belief{Holder: kubelet, Subject: pod, Value: "wanted", Truth: true})
	}
	restart := s.fault(30*sec, 32*sec, "fault.restart", kubelet, "restart")
	delay := s.fault(30*sec, 50*sec, "fault.delay", api, "delay")
	s.Beliefs = append(s.Beliefs, sim.Belief{At: 30 * sec, Holder: kubelet})
	s.state(30*sec, kubelet, "down", sim.Down)
	s.state(30*sec, api, "unseen", sim.Waiting)
	s.state(30*sec, gate, "shut", sim.Waiting)
	s.state(32*sec, kubelet, "up", sim.Healthy)
	started := s.event(32*sec, restart, "process.started", kubelet, "", sim.Text("starts"))
	seen := s.event(32*sec+2*ms, started, "source.seen", kubelet, file, sim.Text("hears from its file source"))
	if fixed {
		s.event(32*sec+5*ms, seen, "gate.held", kubelet, gate, sim.Text("puts off its cleanup"))
	} else {
		s.state(32*sec+2*ms, gate, "open", sim.Healthy)
		s.kill(32*sec+5*ms, kubelet, pods, restart, delay, seen)
	}
	s.event(50*sec, delay, "source.seen", kubelet, api, sim.Text("hears from its api source"))
	s.state(50*sec, api, "seen", sim.Healthy)
	s.state(50*sec, gate, "open", sim.Healthy)
	for _, pod := range pods {
		s.Beliefs = append(s.Beliefs, sim.Belief{At: 50 * sec, Holder: kubelet, Subject: pod, Value: "wanted"})
		s.state(50*sec, pod, "ready", sim.Healthy)
	}
	return &s.Trace
}

func (s *sketch) kill(at time.Duration, kubelet string, pods []string, causes ...sim.EventID) {
	for _, pod := range pods {
		killed := s.event(at, causes[len(causes)-1], "pod.killed", kubelet, pod, sim.Text("kills "+pod))
		s.event(at, killed, sim.Violation, kubelet, pod, sim.Finding{
			Invariant: "no-premature-kill", Message: "node-1 killed " + pod + ", which is still wanted",
			Believed: "no source wants " + pod, Truth: "the api source does", Causes: causes,
		})
		s.state(at, pod, "stopping", sim.Ending)
	}
	for _, pod := range pods {
		s.state(at+600*ms, pod, "killed", sim.Down)
	}
}

func podNames(n int) []string {
	var names []string
	for i := range n {
		names = append(names, fmt.Sprintf("pod/web-%d", i+1))
	}
	return names
}

func raceReport(nodes int, pods ...string) report.Report {
	broken := []string{"no-premature-kill"}
	return report.Report{Scenarios: []report.Scenario{{
		Name: "race", Description: "A restarted kubelet hears from one source\nbefore the other.", Source: "name: race\n",
		Variants: []report.Variant{
			{
				Name: "before the fix", Era: "before-2994", OK: true, Runs: 1, Seed: 1, Expected: broken,
				Violated: map[string]int{broken[0]: 1}, Trace: race(false, nodes, pods...),
				Replay: []string{"simrun", "race.yaml", "--variant", "before the fix"},
			},
			{Name: "after the fix", Era: "after-2994", OK: true, Runs: 1, Seed: 1, Trace: race(true, nodes, pods...)},
		},
	}}}
}

// hostileReport has hostile text, some of it very long, in every field.
func hostileReport() report.Report {
	long := hostile + string(bytes.Repeat([]byte("W"), 3000))
	s := &sketch{sim.Trace{End: time.Minute}}
	s.lane(long, sim.Component, "", hostile)
	s.lane("pod/"+hostile, sim.Subject, long, long)
	first := s.fault(59*sec, 2*time.Minute, hostile, long, long)
	s.fault(59*sec, time.Minute, "fault.outage", "", hostile)
	s.event(time.Minute, first, sim.Violation, long, "pod/"+hostile,
		sim.Finding{Invariant: hostile, Message: long, Believed: hostile, Truth: long, Causes: []sim.EventID{1, 2}})
	s.Samples = []sim.Sample{{Series: long, Value: 1000, Low: 999, High: 1001}, {At: sec, Series: long, Low: 999, High: 1001}}
	s.Beliefs = []sim.Belief{{Holder: long, Subject: hostile, Value: hostile}}
	v := report.Variant{
		Name: long, Era: hostile, Runs: 2, Expected: []string{long}, Violated: map[string]int{hostile: 1},
		Warnings: []string{hostile}, PreventedBy: []string{hostile}, Replay: []string{"simrun", hostile}, Trace: &s.Trace,
	}
	return report.Report{Scenarios: []report.Scenario{
		{Name: long, Description: long, Source: hostile, Notes: []string{hostile}, Variants: []report.Variant{v}},
		{Name: hostile, Variants: []report.Variant{{Name: hostile, Incomplete: hostile}, {Trace: &sim.Trace{}}}},
	}}
}

// storm has n events, and as many states, samples and beliefs, with one
// violation in the middle.
func storm(n int) report.Report {
	s := &sketch{sim.Trace{End: time.Duration(n) * ms}}
	pods := podNames(2000)
	s.lane("controller", sim.Component, "", "up")
	for _, pod := range pods {
		s.lane(pod, sim.Subject, "controller", "ready")
	}
	for i := range n {
		at, pod := time.Duration(i)*ms, pods[i%2*(i%len(pods))]
		if i == n/2 {
			s.event(at, sim.EventID(i), sim.Violation, "controller", pod,
				sim.Finding{Invariant: "no-stall", Message: "stalls", Causes: []sim.EventID{1, sim.EventID(i)}})
			continue
		}
		s.event(at, sim.EventID(i), "api.updated", "controller", pod, sim.Text("updates <a pod>"))
		s.state(at, pod, "flapping", sim.Tone(1+i/2%4))
		s.Samples = append(s.Samples, sim.Sample{At: at, Series: "rs/web", Value: i % 7, Low: 2, High: 8})
		s.Beliefs = append(s.Beliefs, sim.Belief{At: at, Holder: "controller", Subject: pod, Value: pods[i%5], Truth: i%3 == 0})
	}
	return report.Report{Scenarios: []report.Scenario{{Name: "storm", Variants: []report.Variant{
		{Name: "default", Runs: 1, Violated: map[string]int{"no-stall": 1}, Trace: &s.Trace},
	}}}}
}

func sampleSearch() report.Search {
	run := raceReport(1, "pod/web").Scenarios[0].Variants[0]
	run.PreventedBy = []string{"sourcesReady=config-seen", "sourcesReady=kubelet-seen"}
	return report.Search{
		Name: "app.yaml", Runs: 5000, Reached: map[string]int{"pod.killed": 1200, "fault.restart": 3},
		Discoveries: []report.Discovery{
			{Invariant: "no-premature-kill", FirstRun: 17, Count: 40, Steps: 2, Source: "name: shrunk\nsteps: []\n", Run: run},
			{Invariant: "converges", FirstRun: 900, Count: 1, Steps: 1, Source: "name: other\n", File: "out/other.yaml"},
		},
	}
}

// sweepOf has a point every 4s, with so many of 200 runs violating.
func sweepOf(violating ...int) report.Sweep {
	s := report.Sweep{Name: "race", Key: "delay", Durations: true}
	for i, n := range violating {
		s.Points = append(s.Points, report.Point{Value: int64(time.Duration(i) * 4 * sec), Runs: 200, Violating: n})
	}
	return s
}

type writer interface {
	Write(io.Writer, report.Format) error
}

func render(t testing.TB, results writer, f report.Format) string {
	t.Helper()
	var out bytes.Buffer
	if err := results.Write(&out, f); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// longStory has a finding with n causes, all on one lane at the very end.
func longStory(n int) report.Report {
	s := &sketch{sim.Trace{End: sec}}
	var causes []sim.EventID
	for range n {
		causes = append(causes, s.event(sec, 0, "api.updated", "controller", "", nil))
	}
	s.event(sec, 0, sim.Violation, "controller", "", sim.Finding{Causes: causes})
	return report.Report{Scenarios: []report.Scenario{{Variants: []report.Variant{{Trace: &s.Trace}}}}}
}
