package audit

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/host/ctrlruntime"
	"example.com/simrun/model/operator/internal/upkeep"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// scenarioAuthor makes the scenario's own writes.
const scenarioAuthor = "scenario"

// History is what the operators, and the scenario, have done in one run. It judges nothing.
type History struct {
	*ctrlruntime.World
	processes []*ctrlruntime.Process
	checks    map[*ctrlruntime.Process][]Check

	// Writes lists the operators' requests that changed the store.
	Writes  []*Write
	records map[api.UID]record
	// subjects marks the objects that have been reconciled.
	subjects map[*api.Key]bool
	// scenarioWrites is what the scenario's own writes did, masked.
	scenarioWrites []string
	// generated maps each name that the server made up to its prefix.
	generated map[string]string
	// crash is the latest reconcile to have been cut short.
	crash     *ctrlruntime.Reconcile
	crashedAt time.Duration

	broods map[broodKey]*brood
	// deletions lists the changes that began one, by anyone.
	deletions []*api.Change
	// beforeActions has what the scenario's writes met, once for each time at which it made any.
	beforeActions []moment
	lulls         []lull
	// actedAt is the time of the scenario's latest write, and changedAt of anyone's.
	actedAt, changedAt time.Duration

	ignored []Ignored
	values  map[api.Object]*value
	// These say how the run ended.
	busyAtEnd, compared, overtaken, rejoined bool

	// Listeners hear of each thing once it is on record. The write of a change is nil
	// unless it is an operator's.
	onChange     []func(api.Author, *api.Change, *Write)
	onReconciled []func(*ctrlruntime.Reconcile)
	onPanic      []func(*ctrlruntime.Process, *ctrlruntime.Reconcile, ctrlruntime.Panic)
}

// Write is an operator's write, and the event in which it took effect.
type Write struct {
	*ctrlruntime.Write
	Event sim.EventID
	At    time.Duration
	Key   *api.Key
}

// record is what operators have had to do with one object.
type record struct {
	// creation is nil unless an operator created it, and latest unless one has written it.
	creation, latest *Write
	// madeFor is the subject of the reconcile that created it, if any.
	madeFor api.Owner
	// brood is nil unless an operator created it.
	brood *brood
	// upkept marks a claim, Endpoints or a Namespace that the cluster made.
	upkept bool
	// versions lists its changes, by anyone.
	versions []version
}

// version is a change, and the operator's write that made it, if any.
type version struct {
	*api.Change
	write *Write
}

// NewHistory starts to follow a world's store, and becomes its observer.
func NewHistory(world *ctrlruntime.World) *History {
	h := &History{
		World: world, checks: map[*ctrlruntime.Process][]Check{}, records: map[api.UID]record{},
		subjects: map[*api.Key]bool{}, generated: map[string]string{}, broods: map[broodKey]*brood{}, values: map[api.Object]*value{},
	}
	world.Observer = h
	world.Store.Observe(h.changed)
	return h
}

// Add adds an operator, with its own checks.
func (h *History) Add(p *ctrlruntime.Process, checks []Check) {
	h.processes, h.checks[p] = append(h.processes, p), checks
}

// Processes lists the operators.
func (h *History) Processes() []*ctrlruntime.Process { return h.processes }

// Reconciles reports whether an operator has reconciled an object.
func (h *History) Reconciles(ref spec.Ref) bool { return h.subjects[h.Store.Key(h.Catalog.Scope(ref))] }

// LastVersion is an object as JSON, as it is or else as it was when it was deleted. It is
// nil if there has been no such object.
func (h *History) LastVersion(ref spec.Ref) (document []byte, exists bool) {
	key := h.Store.Key(h.Catalog.Scope(ref))
	if object := h.Store.Get(key); object != nil {
		return h.Server.JSON(object), true
	}
	for _, change := range slices.Backward(h.deletions) {
		if change.Key == key {
			return h.Server.JSON(change.Old), false
		}
	}
	return nil, false
}

func (h *History) changed(by api.Author, change *api.Change) {
	var write *Write
	if by.Name == scenarioAuthor {
		h.noteScenarioWrite(change)
	} else if h.Writing != nil {
		write = h.noteWrite(change)
	}
	h.noteVersion(by, change, write)
	h.noteLull(change)
	for _, listen := range h.onChange {
		listen(by, change, write)
	}
}

func (h *History) noteVersion(by api.Author, change *api.Change, write *Write) {
	m := change.Object().Metadata()
	r := h.records[m.UID]
	r.versions = append(r.versions, version{change, write})
	r.upkept = r.upkept || (change.Old == nil && upkeep.Is(by))
	h.records[m.UID] = r
	if change.Old == nil || change.Old.Metadata().Deleting() || (change.New != nil && !m.Deleting()) {
		return
	}
	h.deletions = append(h.deletions, change)
	if r.brood != nil {
		r.brood.leave(m.UID)
	}
}

func (h *History) noteScenarioWrite(change *api.Change) {
	if change.At > h.actedAt {
		h.beforeActions, h.actedAt = append(h.beforeActions, h.before(change)), change.At
	}
	effect, m := string(change.Type()), change.Object().Metadata()
	if m.Deleting() && !change.Old.Metadata().Deleting() {
		effect = string(spec.Deleted)
	} else if m.Deleting() {
		effect += " while terminating"
	}
	h.scenarioWrites = append(h.scenarioWrites, h.Mask(m.Key.Path)+" "+effect)
}

func (h *History) noteWrite(change *api.Change) *Write {
	m := change.Object().Metadata()
	write := &Write{Write: h.Writing, Event: change.Cause, At: change.At, Key: m.Key}
	if n := len(h.Writes); n == 0 || h.Writes[n-1].Event != write.Event {
		h.Writes = append(h.Writes, write)
	}
	r := h.records[m.UID]
	r.latest = write
	if change.Old == nil {
		r.creation, r.madeFor = write, madeFor(write)
		r.brood = h.join(m, r.madeFor)
		if write.Ref.Name != m.Key.Name {
			h.generated[m.Key.Name] = m.Key.Name[:len(m.Key.Name)-randomLetters]
		}
	}
	h.records[m.UID] = r
	return write
}

func madeFor(creation *Write) api.Owner {
	r := creation.Reconcile
	if r == nil || r.Subject == nil || r.Subject == creation.Key || r.Saw[r.Subject].Object == nil {
		return api.Owner{}
	}
	return api.Owner{Key: r.Subject, UID: r.Saw[r.Subject].Object.Metadata().UID}
}

func (h *History) recordOf(object api.Object) record { return h.records[object.Metadata().UID] }

// Reconciled implements [ctrlruntime.Observer].
func (h *History) Reconciled(r *ctrlruntime.Reconcile) {
	h.subjects[r.Subject] = true
	for _, listen := range h.onReconciled {
		listen(r)
	}
}

// Crashed implements [ctrlruntime.Observer].
func (h *History) Crashed(r *ctrlruntime.Reconcile) {
	// Of those that one crash cuts short, one that has written is the likelier cause.
	if now := h.Kernel.Elapsed(); h.crash == nil || r.Changed || now > h.crashedAt {
		h.crash, h.crashedAt = r, now
	}
}

// Panicked implements [ctrlruntime.Observer].
func (h *History) Panicked(p *ctrlruntime.Process, r *ctrlruntime.Reconcile, panicked ctrlruntime.Panic) {
	for _, listen := range h.onPanic {
		listen(p, r, panicked)
	}
}

// objects yields everything in the store.
func (h *History) objects(yield func(api.Object) bool) {
	for _, topic := range h.Store.Topics() {
		for _, object := range topic.List().Items {
			if !yield(object) {
				return
			}
		}
	}
}
