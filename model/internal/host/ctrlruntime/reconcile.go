package ctrlruntime

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Reconcile is one call of a reconciler, as the kernel's goroutine knows it.
type Reconcile struct {
	Process *Process
	// task has an ID that names the controller and the request.
	task    guest.Task
	request reconcile.Request
	worker  goroutineID
	// Name is the request's name, or its object's path once that is known.
	Name  string
	Began time.Duration

	// Subject is the first object that it got by the request's name, or nil.
	Subject *api.Key
	// Saw is what it last learnt of each object, and Named lists those that it got
	// or wrote by name.
	Saw   map[*api.Key]Observation
	Named []*api.Key
	// Stale is its most telling stale read, or nil.
	Stale *StaleRead
	// Changed reports whether it has changed the store.
	Changed bool

	// Err and Again are its outcome: Again says that it is to be retried.
	Err   error
	Again bool
	// due is when the retry will come, if it asked for a time. polled says that this
	// was itself such a retry, and version is the store's version when it began.
	due     time.Duration
	polled  bool
	version api.Version

	// milestone is the latest cause of the task that is not a read.
	milestone sim.EventID
	// last is its latest write to take effect.
	last string
}

// Observation is a version of an object, or nil for "not found", and the event in which
// it was seen.
type Observation struct {
	Object api.Object
	Event  sim.EventID
}

// ID is the same for every reconcile of one object by one controller.
func (r *Reconcile) ID() string { return r.task.ID }

// Cause is the latest of its events that bears on what it does next.
func (r *Reconcile) Cause() sim.EventID { return r.task.Cause }

// Milestone is the latest of its events that is its start, or a write or its failure.
func (r *Reconcile) Milestone() sim.EventID { return r.milestone }

// asTask is nil if r is.
func (r *Reconcile) asTask() *guest.Task {
	if r == nil {
		return nil
	}
	return &r.task
}

// killed ends the reconcile where it stands, so that no error handling runs that a
// crash would not have run. Other goroutines, which someone may be waiting for, get errors.
func (r *Reconcile) killed() {
	if r.worker == goroutine() {
		runtime.Goexit()
	}
}

type goroutineID string

// goroutine identifies the caller's, by the first line of its stack.
func goroutine() goroutineID {
	var header [32]byte
	id, _, _ := bytes.Cut(header[:runtime.Stack(header[:], false)], []byte("["))
	return goroutineID(id)
}

type reconcileKey struct{}

// reconcileOf is the reconcile that makes a call, or nil. Older reconcilers do not
// pass their context on, and are known by their goroutine.
func (l *life) reconcileOf(ctx context.Context) *Reconcile {
	found := ctx.Value(reconcileKey{})
	if found == nil {
		found, _ = l.working.Load(goroutine())
	}
	r, _ := found.(*Reconcile)
	return r
}

// gateReconciles puts a gate before a controller's reconciler. The controller's type
// is internal to controller-runtime, but its field Do is exported. A controller with
// its own type of request is left alone, and stops at its first read instead.
func (l *life) gateReconciles(runnable manager.Runnable) {
	controller := reflect.Indirect(reflect.ValueOf(runnable))
	if controller.Kind() != reflect.Struct {
		return
	}
	// Warming up is for a process that waits to be leader, and holds a mutex meanwhile.
	if warmUp := controller.FieldByName("EnableWarmup"); warmUp.CanSet() && warmUp.Type() == reflect.TypeFor[*bool]() {
		warmUp.SetZero()
	}
	if do := controller.FieldByName("Do"); do.CanSet() && do.Type() == reflect.TypeFor[reconcile.Reconciler]() && !do.IsNil() {
		name := fmt.Sprint(l.Name(), " controller ", l.views.Add(1), " ")
		do.Set(reflect.ValueOf(&gatedReconciler{life: l, name: name, inner: do.Interface().(reconcile.Reconciler)}))
	}
}

type gatedReconciler struct {
	life  *life
	name  string
	inner reconcile.Reconciler
}

func (g *gatedReconciler) Reconcile(ctx context.Context, request reconcile.Request) (result reconcile.Result, err error) {
	l := g.life
	r := &Reconcile{Process: l.Process, request: request}
	r.task = guest.Task{ID: g.name + request.String(), Thread: l.workers, Killed: r.killed}
	err = l.guest.Park(context.Background(), guest.Gate{Task: &r.task, Phase: guest.PhaseBegin}, func(release func()) {
		l.workers.After(l.host.Config.Step, func() {
			l.begin(r)
			release()
		})
	})
	if err != nil {
		return result, err
	}
	r.worker = goroutine()
	l.working.Store(r.worker, r)
	defer func() {
		l.working.Delete(r.worker)
		if value := recover(); value != nil {
			l.panicked(r, value)
			err = fmt.Errorf("panic: %v", value)
		}
		l.post(r, guest.PhaseEnd, "", func() { l.finish(r, result, err) })
	}()
	return g.inner.Reconcile(context.WithValue(ctx, reconcileKey{}, r), request)
}

func (l *life) begin(r *Reconcile) {
	r.Began, r.version, r.Saw = l.Kernel.Elapsed(), l.Store.Version(), map[*api.Key]Observation{}
	r.Name = r.request.Name
	if r.request.Namespace != "" && r.request.Namespace != spec.DefaultNamespace {
		r.Name = r.request.String()
	}
	if i := slices.IndexFunc(l.retries, func(other *Reconcile) bool { return other.task.ID == r.task.ID }); i >= 0 {
		before := l.retries[i]
		r.polled = before.due != 0 && r.Began >= before.due
		l.retries = slices.Delete(l.retries, i, i+1)
		if l.Kernel.Cause() == 0 {
			l.Kernel.Because(before.task.Cause)
		}
	}
	l.running, l.exit = append(l.running, r), nil
	r.reach(sim.Emit(l.thread, sim.Kind(spec.OperatorReconcile), r.Name, beginNote{r}))
}

func (l *life) finish(r *Reconcile, result reconcile.Result, err error) {
	l.running = slices.DeleteFunc(l.running, func(other *Reconcile) bool { return other == r })
	r.Err = err
	switch {
	case err != nil:
		r.Again = !errors.Is(err, reconcile.TerminalError(nil))
	case result.RequeueAfter > 0:
		r.Again, r.due = true, l.Kernel.Elapsed()+min(result.RequeueAfter, sim.Never/2)
	default:
		r.Again = result.Requeue //nolint:staticcheck // Operators still use it.
	}
	if r.Again {
		l.retries = append(l.retries, r)
	}
	l.Observer.Reconciled(r)
}

// awaits reports whether the retry of a reconcile may yet change something. One that
// polls has had its chance once it has looked at the present state and left it alone.
func (l *life) awaits(r *Reconcile) bool {
	distant := r.due-r.Began > l.host.Config.Settle.Max
	return !distant && (r.due == 0 || !r.polled || r.version != l.Store.Version())
}

// Retries lists the latest reconcile of each object that is waiting for another.
func (p *Process) Retries() []*Reconcile {
	if p.life == nil {
		return nil
	}
	return append(p.life.persistentFailures(), p.life.retries...)
}

// reach notes an event of the reconcile's own. r may be nil.
func (r *Reconcile) reach(id sim.EventID) {
	if r != nil {
		r.task.Cause, r.milestone = id, id
	}
}

func (r *Reconcile) see(key *api.Key, s Observation, byName bool) {
	r.Saw[key] = s
	if byName && !slices.Contains(r.Named, key) {
		r.Named = append(r.Named, key)
	}
	if byName && r.Subject == nil && key.Name == r.request.Name && key.Namespace == r.request.Namespace {
		r.Subject, r.Name = key, key.Path
	}
}

// served notes what the reconcile is about to learn from the server itself.
func (r *Reconcile) served(request *rest.Request, response rest.Response) {
	k, store := r.Process.Kernel, r.Process.Store
	if response.Changed {
		written := request.Ref
		if response.Object != nil { // which has its generated name
			written = response.Object.Metadata().Key.Ref
		}
		r.Changed, r.last = true, string(request.Verb)+" of "+written.String()
		r.reach(k.Cause())
	}
	switch {
	case response.Object != nil && request.Verb != spec.RequestDelete:
		r.see(response.Object.Metadata().Key, Observation{Object: response.Object}, true)
	case request.Verb == spec.RequestGet:
		r.see(store.Key(request.Ref), Observation{}, true)
	case request.Verb == spec.RequestList:
		for _, object := range r.Process.Server.Topic(request).List().Items {
			if r.Process.Server.Selects(request, object) {
				r.see(object.Metadata().Key, Observation{Object: object}, false)
			}
		}
	}
}

func (r *Reconcile) emit(kind spec.Event, note fmt.Stringer) {
	r.task.Cause = sim.EmitAs(r.Process.Kernel, r.Process.Name(), sim.Kind(kind), r.Name, note)
}
