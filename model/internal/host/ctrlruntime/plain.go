package ctrlruntime

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// This file runs a plain client-go controller. Its informers and queues are out of
// reach, so each of its writes stands for a reconcile of its own.

// runPlain calls the program's Main.
func (l *life) runPlain() error {
	ctx := logr.NewContext(l.ctx, logr.New(&logSink{world: l.World, out: l.Logger, life: l}))
	err := l.Main(ctx, config(plainTransport{l.transport(true), l.transport(false)}))
	if err != nil {
		return fmt.Errorf("in Start: %w", err)
	}
	return nil
}

// plainTransport tells informers' lists from others, which are never stale.
type plainTransport struct{ informers, others http.RoundTripper }

func (t plainTransport) RoundTrip(in *http.Request) (*http.Response, error) {
	switch {
	case in.Method != http.MethodGet || !inReflector():
		return t.others.RoundTrip(in)
	case in.URL.Query().Has("sendInitialEvents"):
		// A reflector hands on a streamed list in map order. Refused, it makes an ordinary one.
		return rest.Failure(apierrors.NewBadRequest("sendInitialEvents is not enabled")).HTTP(in), nil
	}
	return t.informers.RoundTrip(in)
}

// inReflector reports whether the calling goroutine is one of client-go's reflectors.
func inReflector() bool {
	var pcs [64]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(1, pcs[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasPrefix(frame.Function, "k8s.io/client-go/tools/cache.(*Reflector).") {
			return true
		}
	}
	return false
}

// tracePlain ends the sender's goroutine if the process dies, as a crash would.
func (l *life) tracePlain(request *rest.Request) (*guest.Task, guest.Tracer) {
	r := &Reconcile{Process: l.Process, Name: request.Ref.String(), Saw: map[*api.Key]Observation{}}
	r.task = guest.Task{ID: l.Name() + " " + r.Name, Thread: l.workers, Killed: runtime.Goexit}
	switch {
	case l.isHeartbeat(request):
		return &r.task, &election{tracer{process: l.Process, request: request}, l}
	case !guest.Writes(request):
		return &r.task, &tracer{process: l.Process, request: request}
	}
	return &r.task, &plainWrite{tracer{process: l.Process, request: request, reconcile: r}, l}
}

// plainWrite follows a plain controller's write.
type plainWrite struct {
	tracer
	life *life
}

func (t *plainWrite) Sent(site string) {
	l, r := t.life, t.reconcile
	r.Began, l.exit = l.Kernel.Elapsed(), nil
	t.consultCache()
	t.tracer.Sent(site)
}

// consultCache notes what the cache has of the object or, for a new one, of its kind.
func (t *plainWrite) consultCache() {
	l, r, ref := t.life, t.reconcile, t.request.Ref
	keys := l.Store.Topic(ref.Kind).Keys()
	if t.request.Verb != spec.RequestCreate && ref.Name != "" {
		key := l.Store.Key(ref)
		keys, r.Saw[key] = []*api.Key{key}, Observation{Object: l.guest.Cached(key)}
	}
	lookup := read{life: l, ref: ref}
	for _, key := range keys {
		if s := lookup.compare(key); s.weight() > r.Stale.weight() {
			r.Stale = s
		}
	}
	if r.Stale != nil {
		r.Stale.Event = sim.Emit(l.thread, sim.Kind(spec.OperatorRead), r.Stale.Key.Path, staleNote{r.Stale})
	}
}

func (t *plainWrite) Served(response rest.Response) {
	t.tracer.Served(response)
	l, r, err := t.life, t.reconcile, response.Err
	l.wrote = l.wrote || response.Changed
	if response.Object != nil {
		r.Subject = subjectOf(response.Object.Metadata(), t.request.Verb)
	}
	id := fmt.Sprint(t.request.Verb, " ", r.Name, " ", t.request.Subresource)
	if err == nil || apierrors.IsAlreadyExists(err) || (apierrors.IsNotFound(err) && t.request.Verb == spec.RequestDelete) {
		l.succeeded(id)
	} else {
		r.Again, r.Err = true, fmt.Errorf("its %s is refused: %w", t.request.Verb, err)
		l.failed(id, r)
	}
	l.Observer.Reconciled(r)
}

// subjectOf guesses for which object another was written.
func subjectOf(written *api.Meta, verb spec.RequestVerb) *api.Key {
	if owner := written.Controller().Key; owner != nil || verb == spec.RequestCreate {
		return owner
	}
	return written.Key
}

type staleNote struct{ *StaleRead }

func (n staleNote) String() string { return "has a stale cache, in which " + n.Believed() }
