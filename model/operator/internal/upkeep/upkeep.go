// Package upkeep does for operators the work of the controllers that have no model,
// since they start and stop no pod: it makes and binds volume claims, keeps Endpoints,
// and empties namespaces. It reads the true state, and no fault reaches it.
package upkeep

import (
	"context"
	"time"

	clientscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/host/ctrlruntime"
	"example.com/simrun/sim"
)

// retry is the wait after a write that was refused, as by a webhook.
const retry = time.Minute

const (
	claimsAuthor     = "persistentvolume-controller"
	endpointsAuthor  = "endpoints-controller"
	namespacesAuthor = "namespace-controller"
)

// Is reports whether a write is this package's.
func Is(by api.Author) bool {
	return by.Name == claimsAuthor || by.Name == endpointsAuthor || by.Name == namespacesAuthor
}

// Attach must be called while the world's store is empty.
func Attach(world *ctrlruntime.World) {
	thread := world.Kernel.Process("upkeep").Thread()
	claims := &claims{worker{World: world, thread: thread, name: claimsAuthor}}
	endpoints := &endpoints{worker: worker{World: world, thread: thread, name: endpointsAuthor}}
	namespaces := &namespaces{worker: worker{World: world, thread: thread, name: namespacesAuthor}, deleted: map[string]bool{}}
	thread.At(0, claims.start)
	world.Asked = func(r *rest.Request) {
		endpoints.asked(r)
		namespaces.asked(r)
	}
	world.Store.AddAdmission(namespaces)
	world.Store.Observe(func(_ api.Author, change *api.Change) {
		claims.changed(change)
		endpoints.changed(change)
		namespaces.changed(change)
	})
}

// worker writes as one controller.
type worker struct {
	*ctrlruntime.World
	thread sim.Thread
	name   string
	// client is nil until it is needed.
	client client.Client
}

// after runs a sync in a step of its own, until it succeeds.
func (w *worker) after(wait time.Duration, sync func(context.Context) error) {
	w.Chores++
	w.thread.At(w.Kernel.Elapsed()+wait, func() {
		w.Chores--
		var err error
		if w.client == nil {
			w.client, err = w.ClientOf(w.name, clientscheme.Scheme)
		}
		if err != nil {
			w.Abandon(err)
			return
		}
		err = sync(context.Background())
		if err != nil {
			w.after(retry, sync)
		}
	})
}

// objects lists everything in the store.
func (w *worker) objects() (all []api.Object) {
	for _, topic := range w.Store.Topics() {
		all = append(all, topic.List().Items...)
	}
	return all
}

// served is a copy of a stored object as its Go type. It is nil if object is.
func served[T client.Object](w *worker, object api.Object) (typed T) {
	if object != nil {
		typed = w.Server.Typed(object).DeepCopyObject().(T)
	}
	return typed
}
