package operator

import (
	"errors"
	"fmt"
	"slices"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/host/ctrlruntime"
	"example.com/simrun/model/operator/internal/audit"
	"example.com/simrun/model/operator/internal/upkeep"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// extension brings the operators into one run. It implements cluster.Extension.
type extension struct {
	*crew
	ctrlruntime.World
	config  audit.Config
	history *audit.History
	leaked  bool
	// namesSkipped gives the run other generated names and UIDs.
	namesSkipped uint64
	// vetted is set if an earlier run has shown the manifests to be good.
	vetted bool
	// laned marks the objects that have a lane in the timeline.
	laned map[*api.Key]bool
	// trouble is what keeps the run from meaning anything.
	trouble []error
}

func (x *extension) Attach(stage *cluster.Stage) {
	k, store := stage.Kernel, stage.Store
	store.SkipNames(x.namesSkipped)
	stage.SetFront(x)
	stage.SetClock(x.Bubble)
	stage.AddWarnings(x.Warnings)
	x.Bubble.Attach(k)
	x.Kernel, x.Store, x.Server = k, store, rest.New(k, store, x.Catalog)
	x.history = audit.NewHistory(&x.World)
	for _, m := range x.members {
		p := ctrlruntime.New(&x.World, m.Program)
		stage.AddGuest(p)
		x.history.Add(p, m.checks)
	}
	err := audit.AddCheckers(stage.Judge, x.history, x.config)
	if err != nil {
		x.abandon(err)
	}
	x.Abandon = x.abandon
	upkeep.Attach(&x.World)
	x.Prepare()
	if annotate.On(k) {
		x.laned = map[*api.Key]bool{}
		store.Observe(func(_ api.Author, change *api.Change) { x.paint(change) })
	}
}

func (x *extension) abandon(err error) {
	x.trouble = append(x.trouble, err)
	x.Bubble.Stop()
}

// answered ends the run over a bad manifest, and returns err. One that meets a changed
// world is not bad, and only does nothing.
func (x *extension) answered(declared spec.Object, err error) error {
	if err != nil && !x.vetted && x.Store.Get(x.Store.Key(x.Resolve(declared.Ref()))) == nil && !errors.Is(err, upkeep.ErrNamespaceGone) {
		x.abandon(fmt.Errorf("the API server refuses a manifest: %w", err))
	}
	return err
}

func (x *extension) Build(declared spec.Object) (api.Object, error) {
	object, err := x.Server.Build(declared)
	if err == nil && annotate.On(x.Kernel) {
		x.paint(api.Initial(object))
	}
	return object, x.answered(declared, err)
}

func (x *extension) Apply(by api.Author, declared spec.Object) error {
	return x.answered(declared, x.Server.Apply(by, declared))
}

// VetDeletion implements [cluster.Vetter].
func (x *extension) VetDeletion(by api.Author, key *api.Key) error {
	return x.Server.VetDeletion(by, key)
}

func (x *extension) Merge(by api.Author, ref spec.Ref, patch spec.SetFields) error {
	return x.Server.Patch(by, ref, patch)
}

func (x *extension) JSON(object api.Object) []byte { return x.Server.JSON(object) }

func (x *extension) Resolve(ref spec.Ref) spec.Ref { return x.Catalog.Scope(ref) }

// err is why the run has no verdict, if that is the operators' or the manifests' doing.
func (x *extension) err() error {
	errs := slices.Clone(x.trouble)
	for _, p := range x.history.Processes() {
		if err := p.Exit(); err != nil {
			errs = append(errs, fmt.Errorf("%s cannot run: %w", p.Name(), err))
		}
	}
	return errors.Join(errs...)
}

func (x *extension) close() {
	for _, p := range x.history.Processes() {
		p.Close()
	}
}

func (x *extension) Warnings() (warnings []string) {
	for _, topic := range x.Store.Topics() {
		if kind, _ := x.Catalog.Kind(topic.Kind); kind.Inert && len(topic.List().Items) > 0 {
			warnings = append(warnings, fmt.Sprintf("%s are stored, but no controller of Kubernetes acts on them here", kind.Resource))
		}
	}
	for _, p := range x.history.Processes() {
		warnings = append(warnings, p.Warnings()...)
	}
	if x.leaked {
		warnings = append(warnings, "an operator left goroutines behind that do not end with its context")
	}
	return warnings
}

// paint gives a lane to each object with no model.
func (x *extension) paint(change *api.Change) {
	m := change.Object().Metadata()
	if api.As[*api.Other](change.Object()) == nil {
		return
	}
	if !x.laned[m.Key] {
		owner := x.history.Processes()[0]
		if x.Writing != nil {
			owner = x.Writing.Process
		}
		x.laned[m.Key] = true
		annotate.Lane(x.Kernel, m.Key.Path, sim.Subject, owner.Name())
	}
	switch {
	case change.New == nil:
		annotate.State(x.Kernel, m.Key.Path, "", sim.Absent)
	case change.Old == nil:
		annotate.State(x.Kernel, m.Key.Path, "exists", sim.Healthy)
	case m.Deleting() && !change.Old.Metadata().Deleting():
		annotate.State(x.Kernel, m.Key.Path, "terminating", sim.Ending)
	}
}
