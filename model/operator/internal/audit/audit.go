// Package audit holds the checks of users' operators. They read the true state and
// what the operators did, and change nothing.
package audit

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/host/ctrlruntime"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// The built-in checks.
const (
	NoPanic          spec.Invariant = "user/no-panic"
	GoesQuiet        spec.Invariant = "user/goes-quiet"
	NoStuckDeletion  spec.Invariant = "user/no-stuck-deletion"
	NoOrphan         spec.Invariant = "user/no-orphan"
	NoNamesakeDelete spec.Invariant = "user/no-namesake-delete"
	SameEndState     spec.Invariant = "user/same-end-state"
)

// BuiltIn lists the built-in checks.
func BuiltIn() []spec.Invariant {
	return []spec.Invariant{NoPanic, GoesQuiet, NoStuckDeletion, NoOrphan, NoNamesakeDelete, SameEndState}
}

// scenarioAuthor makes the scenario's own writes.
const scenarioAuthor = "scenario"

// Config is what to check in a run.
type Config struct {
	Skip []spec.Invariant
	// Calm is the time from which no fault is active, and Duration the scenario's.
	Calm, Duration time.Duration
	// Reference, unless nil, is how the run should end.
	Reference *State
	Report    func(invariant.Finding)
}

// Auditor judges one run.
type Auditor struct {
	Config
	*ctrlruntime.World
	processes []*ctrlruntime.Process
	checks    []*userCheck
	// reviewing is set while a look at the Always checks is due.
	reviewing bool

	// Deeds lists the operators' writes that changed the store.
	Deeds   []*Deed
	records map[api.UID]*record
	// subjects marks the objects that have been reconciled.
	subjects map[*api.Key]bool
	// acts is what the scenario's own writes did.
	acts []string
	// generated maps each name that the server made up to its prefix.
	generated map[string]string
	// orphaning marks the objects whose deletion was to leave their dependents.
	orphaning map[api.UID]bool
	paces     map[string]*pace
	// crash is the latest reconcile to have been cut short.
	crash *ctrlruntime.Reconcile
	// halted is set once a process has been stopped, which spoils the end state.
	halted   bool
	reported map[occurrence]bool
}

// Deed is an operator's write, and the event in which it took effect.
type Deed struct {
	*ctrlruntime.Write
	Event sim.EventID
	Key   *api.Key
}

// record is what operators have had to do with one object.
type record struct {
	// birth is nil unless an operator created it, and edit unless one has written it.
	birth, edit *Deed
	// madeFor is the subject of the reconcile that created it, if any.
	madeFor api.Owner
	// users is the subject of each reconcile that has got or written it by name.
	users []*api.Key
}

type occurrence struct {
	invariant spec.Invariant
	object    string
}

// New starts to follow a world's store.
func New(world *ctrlruntime.World, config Config) *Auditor {
	a := &Auditor{
		Config: config, World: world, records: map[api.UID]*record{}, orphaning: map[api.UID]bool{},
		subjects: map[*api.Key]bool{}, generated: map[string]string{}, paces: map[string]*pace{}, reported: map[occurrence]bool{},
	}
	world.Store.Observe(a.written)
	return a
}

func (a *Auditor) written(by api.Author, change *api.Change) {
	if m := change.Object().Metadata(); m.Has(api.OrphanFinalizer) {
		a.orphaning[m.UID] = true
	}
	var deed *Deed
	if by.Name == scenarioAuthor {
		a.noteAct(change)
	} else if a.Writing != nil {
		deed = a.noteDeed(change)
		a.checkNamesake(deed, change)
	}
	a.review(by, change, deed)
}

func (a *Auditor) noteDeed(change *api.Change) *Deed {
	m := change.Object().Metadata()
	deed := &Deed{Write: a.Writing, Event: change.Cause, Key: m.Key}
	if n := len(a.Deeds); n == 0 || a.Deeds[n-1].Event != deed.Event {
		a.Deeds = append(a.Deeds, deed)
	}
	r := a.records[m.UID]
	if r == nil {
		r = &record{}
		a.records[m.UID] = r
	}
	if r.edit = deed; change.Old != nil {
		return deed
	}
	if r.birth = deed; deed.Ref.Name != m.Key.Name {
		a.generated[m.Key.Name] = m.Key.Name[:len(m.Key.Name)-randomLetters]
	}
	if rec := deed.Reconcile; rec != nil && rec.Subject != nil && rec.Subject != m.Key && rec.Saw[rec.Subject].Object != nil {
		r.madeFor = api.Owner{Key: rec.Subject, UID: rec.Saw[rec.Subject].Object.Metadata().UID}
		r.users = []*api.Key{rec.Subject}
	}
	return deed
}

func (a *Auditor) recordOf(object api.Object) record {
	if r := a.records[object.Metadata().UID]; r != nil {
		return *r
	}
	return record{}
}

// Reconciled implements ctrlruntime.Observer.
func (a *Auditor) Reconciled(r *ctrlruntime.Reconcile) {
	a.subjects[r.Subject] = true
	a.noteUses(r)
	a.checkPace(r)
}

// Reconciles reports whether an operator has reconciled an object.
func (a *Auditor) Reconciles(ref spec.Ref) bool { return a.subjects[a.Store.Key(a.Catalog.Scope(ref))] }

// Processes lists the operators.
func (a *Auditor) Processes() []*ctrlruntime.Process { return a.processes }

// Crashed implements ctrlruntime.Observer.
func (a *Auditor) Crashed(r *ctrlruntime.Reconcile) { a.crash = r }

// Panicked implements ctrlruntime.Observer.
func (a *Auditor) Panicked(p *ctrlruntime.Process, r *ctrlruntime.Reconcile, panicked ctrlruntime.Panic) {
	f := invariant.Finding{Invariant: NoPanic, Actor: p.Name(), Object: p.Name(), Class: "panics at " + panicked.Site, Message: p.Name() + " " + panicked.String()}
	if r != nil {
		f.Object = r.Name
		a.doubt(&f, r.Stale)
	}
	a.report(f)
}

// Conclude judges what must hold at the end.
func (a *Auditor) Conclude() {
	if a.halted {
		return
	}
	a.checkQuiet()
	for object := range a.objects {
		a.checkDeletion(object)
		a.checkOwner(object)
	}
	a.checkAtEnd()
	a.checkEndState()
}

// objects yields everything in the store.
func (a *Auditor) objects(yield func(api.Object) bool) {
	for _, topic := range a.Store.Topics() {
		for _, object := range topic.List().Items {
			if !yield(object) {
				return
			}
		}
	}
}

func (a *Auditor) skips(invariant spec.Invariant) bool { return slices.Contains(a.Skip, invariant) }

// report passes a finding on, once for each object.
func (a *Auditor) report(f invariant.Finding) {
	id := occurrence{f.Invariant, f.Object}
	if !a.skips(f.Invariant) && !a.reported[id] {
		a.reported[id] = true
		cause := a.Kernel.Cause()
		a.Report(f)
		a.Kernel.Because(cause)
	}
}

// blame reports a finding as the result of a write or, if that is nil, of something
// left undone.
func (a *Auditor) blame(f invariant.Finding, deed *Deed) {
	a.Kernel.Because(0)
	switch {
	case deed != nil:
		f.Actor = deed.Process.Name()
		a.Kernel.Because(deed.Event)
		a.doubt(&f, deed.Stale)
	case a.crash != nil && (f.Actor == "" || f.Actor == a.crash.Process.Name()):
		f.Actor, f.Clues = a.crash.Process.Name(), append(f.Clues, a.crash.Milestone())
		a.Kernel.Because(a.crash.Cause())
	case f.Actor == "":
		f.Actor = a.processes[0].Name()
	}
	a.report(f)
}

// doubt adds a stale read, if there was one, to a finding.
func (a *Auditor) doubt(f *invariant.Finding, stale *ctrlruntime.StaleRead) {
	if stale == nil || f.Believed != "" {
		return
	}
	f.Believed, f.Truth, f.Clues = stale.Believed(), stale.Truth(), append(f.Clues, stale.Event)
	if stale.Actual != nil {
		if birth := a.recordOf(stale.Actual).birth; birth != nil && stale.Cached == nil {
			f.Clues = append(f.Clues, birth.Event)
		}
	}
}

// where is " at FILE:LINE", in a recorded run.
func (d *Deed) where() string {
	if d.Site == "" {
		return ""
	}
	return " at " + d.Site
}
