package fault

import (
	"iter"
	"slices"
	"testing"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/process"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// target is a cluster of one controller that does nothing, for a minute.
type target struct {
	Cluster
	process.Process
	faults Injector
	// starts has the times at which it came back.
	starts []time.Duration
}

func (c *target) Candidates(spec.Pattern) iter.Seq[*process.Process] {
	return slices.Values([]*process.Process{&c.Process})
}

func newTarget() *target {
	k, c := sim.New(sim.Seed(1), nil), &target{}
	server := api.NewServer(k, timing.New(spec.Modern.Settings()))
	c.faults = Injector{Cluster: c, Truth: truth.New(k, server.Store, nil), Server: server, Director: k.Process("scenario").Thread(), Duration: time.Minute}
	c.Init(k, server, "c", "workers", c.faults.FeedAdded)
	c.Managed, c.Start = true, func(bool) { c.starts = append(c.starts, k.Elapsed()) }
	return c
}

func (c *target) runTo(at time.Duration) { c.faults.Truth.Kernel.Run(at, 1000) }

func (c *target) inject(a spec.Action) *Injection { return c.faults.Inject(a.Verb(), Of(a), 0) }

func (c *target) disrupt(verb spec.Verb, pattern spec.Pattern, seconds time.Duration) *Injection {
	return c.inject(spec.Disruption{Kind: verb, Target: pattern, For: seconds * time.Second})
}

// Where two faults of one kind overlap, the later end holds, but not past the duration.
func TestOverlappingFaults(t *testing.T) {
	for _, spans := range [][3]time.Duration{{5, 10, 10}, {10, 5, 10}, {5, 5, 5}, {5, 600, 60}} {
		c := newTarget()
		first, second := c.disrupt(spec.VerbRestart, "c", spans[0]), c.disrupt(spec.VerbRestart, spec.ControllerManager, spans[1])
		c.runTo(time.Hour)
		if !slices.Equal(c.starts, []time.Duration{spans[2] * time.Second}) || !first.Touched() || !second.Touched() || c.faults.Hinders(c.Name()) || c.Down() {
			t.Errorf("restarts for %d and %d seconds end at %v", spans[0], spans[1], c.starts)
		}
	}
}

// A fault reaches a feed of its name that is made while it lasts, and no other.
func TestFeedsMadeLater(t *testing.T) {
	c := newTarget()
	c.disrupt(spec.VerbDisconnect, "c/p*", 10)
	c.runTo(5 * time.Second)
	pods := c.Feed("pods")
	if !pods.Disconnected() || c.Feed("nodes").Disconnected() || c.Feed("pods") != pods {
		t.Error("the fault is on the wrong feeds")
	}
	c.runTo(11 * time.Second)
	if pods.Disconnected() || c.Feed("policies").Disconnected() {
		t.Error("the fault outlasts its end")
	}
}

// A fault holds up the parts that it names, and has touched something only if one had work.
func TestWhatIsHeldUp(t *testing.T) {
	for _, want := range []struct {
		verb    spec.Verb
		pattern spec.Pattern
		held    []string
	}{
		{spec.VerbPause, "c", []string{"process", "worker", "wire", "consumer"}},
		{spec.VerbPause, "c/workers", []string{"worker"}},
		{spec.VerbPause, "c/pods", []string{"consumer"}},
		{spec.VerbDelay, "c/pods", []string{"wire"}},
		{spec.VerbDelay, "c/nodes", nil},
	} {
		c, names := newTarget(), []string{"process", "worker", "wire", "consumer"}
		held := slices.Clone(names)
		c.Feed("nodes")
		for i, part := range []*sim.Process{c.Process.Process, c.Worker, c.Feed("pods").Wire, c.Feed("pods").Consumer} {
			part.Thread().At(time.Second, func() { held = slices.DeleteFunc(held, func(name string) bool { return name == names[i] }) })
		}
		in := c.disrupt(want.verb, want.pattern, 10)
		c.runTo(9 * time.Second)
		if !slices.Equal(held, want.held) {
			t.Errorf("%v holds up %v", want, held)
		}
		c.runTo(11 * time.Second)
		if len(held) > 0 || in.Touched() != (want.held != nil) {
			t.Errorf("after %v, %v are held up; touched: %t", want, held, in.Touched())
		}
	}
}

// The end of all faults ends each once, and withdraws those that wait for a victim.
func TestEndAll(t *testing.T) {
	c := newTarget()
	feed := c.Feed("pods")
	c.disrupt(spec.VerbRestart, "c", 30)
	c.disrupt(spec.VerbOutage, spec.APIServer, 30)
	c.inject(spec.Drop{Feed: "c/pods", Event: spec.Deleted, Count: 1})
	failure := c.inject(spec.Fail{Process: "c", Count: 1})
	c.faults.EndAll()
	answered := false
	feed.List(c.Client.Store().Topic(spec.KindPod), func(_ api.List, err error) { answered = err == nil })
	c.runTo(time.Hour)
	if !answered || len(c.starts) != 1 || feed.Loses(spec.Deleted) || failure.Touched() || c.faults.Hinders(c.Name()) {
		t.Errorf("a fault is left: answered %t, started at %v", answered, c.starts)
	}
}
