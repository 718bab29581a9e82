package fault

import (
	"iter"
	"slices"
	"strings"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/model/internal/process"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Cluster finds what faults are aimed at.
type Cluster interface {
	// Candidates yields the processes that a pattern might be about.
	Candidates(spec.Pattern) iter.Seq[*process.Process]
	// Runtime is nil if there is no such node.
	Runtime(node string) *cri.Runtime
	Origin(node string, kind spec.Source) *source.Origin
}

// Injector keeps the faults of one run.
type Injector struct {
	Cluster
	Truth  *truth.State
	Server *api.Server
	// Director is the thread on which steps happen.
	Director sim.Thread
	// Duration is the scenario's, past which no fault lasts.
	Duration time.Duration

	// Probes says that the kubelets heed probes, as those of the oldest eras do not.
	Probes bool

	// injected counts the faults that have fired.
	injected int
	holds    map[holdKey]*hold
	// ended has the holds that are over, in the order of their ends.
	ended []*hold
	// serverRestarted is set if a restart is among the faults that keep the API server down.
	serverRestarted bool
	// lasting has every fault that has an end to come.
	lasting []*Injection
	// heal withdraws the faults that count their victims.
	heal []func()
}

// Injection is one step's fault, from when it fires.
type Injection struct {
	*Injector
	verb  spec.Verb
	fault Fault
	// serial numbers the faults of a run.
	serial int
	// event is that of the step.
	event sim.EventID

	until time.Duration
	held  []*hold
	// onFeed, unless nil, applies the fault to a feed that feeds matches.
	feeds  spec.Pattern
	onFeed func(*api.Feed)

	touched bool
	hits    []func() bool
}

type holdKey struct {
	verb   spec.Verb
	target string
}

// hold is one kind of fault on one target. Overlapping faults share a hold, which
// lasts until the later one ends.
type hold struct {
	key     holdKey
	until   time.Duration
	holders []*Injection
	// release ends it, and reports whether it made any difference.
	release func() bool
}

// Inject starts the fault of a step, whose event has just been emitted.
func (x *Injector) Inject(verb spec.Verb, f Fault, event sim.EventID) *Injection {
	x.injected++
	in := &Injection{Injector: x, serial: x.injected, verb: verb, fault: f, event: event}
	f.Inject(in)
	return in
}

// Hinders reports whether a fault holds the API server, or a process or any part of it.
func (x *Injector) Hinders(process string) bool {
	for key := range x.holds { //maporder:ok any one will do
		if key.hinders(process) {
			return true
		}
	}
	return false
}

// LastHindered is the latest time at which Hinders was true of a process, or [api.LongAgo].
func (x *Injector) LastHindered(process string) time.Duration {
	if x.Hinders(process) {
		return x.Truth.Kernel.Elapsed()
	}
	for _, h := range slices.Backward(x.ended) {
		if h.key.hinders(process) {
			return h.until
		}
	}
	return api.LongAgo
}

func (k holdKey) hinders(process string) bool {
	return k.target == spec.APIServer || k.target == process || strings.HasPrefix(k.target, process+"/")
}

// FeedAdded brings a new feed under the faults that are already aimed at its name.
func (x *Injector) FeedAdded(p *process.Process, f *api.Feed) {
	for _, in := range x.lasting {
		in.reach(p, f)
	}
}

// EndAll ends every fault.
func (x *Injector) EndAll() {
	for len(x.lasting) > 0 {
		x.lasting[0].end()
	}
	for _, heal := range x.heal {
		heal()
	}
}

// Touched reports whether a fault that is over met anything.
func (in *Injection) Touched() bool {
	return in.touched || slices.ContainsFunc(in.hits, func(hit func() bool) bool { return hit() })
}

// last arranges the fault's end.
func (in *Injection) last(span time.Duration) {
	now := in.Truth.Kernel.Elapsed()
	in.until, in.lasting = now+min(span, in.Duration-now), append(in.lasting, in)
	in.Director.At(in.until, in.end)
}

// lastToTheEnd has the fault end with all the others.
func (in *Injection) lastToTheEnd() { in.until, in.lasting = in.Duration, append(in.lasting, in) }

// processes yields those that a pattern names.
func (in *Injection) processes(pattern spec.Pattern) iter.Seq[*process.Process] {
	return func(yield func(*process.Process) bool) {
		for p := range in.Candidates(pattern) {
			if p.AnswersTo(pattern, "") && !yield(p) {
				return
			}
		}
	}
}

// kubeletsOn yields the kubelets of the nodes that a pattern such as node/NAME names.
func (in *Injection) kubeletsOn(nodes spec.Pattern) iter.Seq[*process.Process] {
	_, name, _ := strings.Cut(string(nodes), "/")
	return in.processes(spec.Pattern(truth.Kubelet(name)))
}

// pods lists those of a selection. If there are none, the step will have touched nothing.
func (in *Injection) pods(selection spec.Selection) []*api.Key {
	keys, _ := in.Truth.Select(in.Server.Store.Key(selection.Ref), selection)
	return keys
}

// onFeeds calls apply for each feed that a pattern names, now or while the fault lasts.
func (in *Injection) onFeeds(pattern spec.Pattern, apply func(*api.Feed)) {
	in.feeds, in.onFeed = pattern, apply
	for p := range in.Candidates(pattern) {
		for _, f := range p.Feeds {
			in.reach(p, f)
		}
	}
}

func (in *Injection) reach(p *process.Process, f *api.Feed) {
	if in.onFeed != nil && p.AnswersTo(in.feeds, f.Name[len(p.Name()):]) {
		in.onFeed(f)
	}
}

// await notes a fault that waits for its victims: how to tell whether it has met
// any, and how to withdraw it if heal is not nil.
func (in *Injection) await(hit func() bool, heal func()) {
	in.hits = append(in.hits, hit)
	if heal != nil {
		in.heal = append(in.heal, heal)
	}
}

// hold puts a target under a fault that lasts. lane is where timelines shade it.
func (in *Injection) hold(target, lane string, release func() bool) {
	in.holdAs(in.verb, target, lane, release)
}

// holdAs is hold for a fault that shares the holds of another verb.
func (in *Injection) holdAs(verb spec.Verb, target, lane string, release func() bool) {
	key := holdKey{verb, target}
	h := in.holds[key]
	if h == nil {
		if in.holds == nil {
			in.holds = map[holdKey]*hold{}
		}
		h = &hold{key: key}
		in.holds[key] = h
	}
	h.until, h.holders, h.release, in.held = max(h.until, in.until), append(h.holders, in), release, append(in.held, h)
	if k := in.Truth.Kernel; k.Trace() != nil {
		k.Trace().Windows = append(k.Trace().Windows, sim.Window{From: k.Elapsed(), To: in.until, Lane: lane, Label: string(in.verb), Event: in.event})
	}
}

// suspend holds up the steps of a part of a feed.
func (in *Injection) suspend(part *sim.Process, target, lane string) {
	part.Pause()
	in.hold(target, lane, part.Resume)
}

func (in *Injection) end() {
	i := slices.Index(in.lasting, in)
	if i < 0 {
		return
	}
	in.lasting = slices.Delete(in.lasting, i, i+1)
	k := in.Truth.Kernel
	k.Because(in.event)
	ended := sim.Emit(in.Director, sim.Kind(spec.FaultEnded), in.fault.Subject(), endNote{in.verb, in.fault})
	for _, h := range in.held {
		if h.until > in.until || in.holds[h.key] != h {
			continue
		}
		delete(in.holds, h.key)
		in.ended = append(in.ended, h)
		k.Because(ended)
		mattered := h.release()
		for _, holder := range h.holders {
			holder.touched = holder.touched || mattered
		}
	}
}

type endNote struct {
	verb  spec.Verb
	fault Fault
}

func (n endNote) String() string { return "ends the " + string(n.verb) + " of " + n.fault.Subject() }
