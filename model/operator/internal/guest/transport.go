package guest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"syscall"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// errRefused is how a client meets a server that is down.
var errRefused = &net.OpError{Op: "dial", Net: "tcp", Err: syscall.ECONNREFUSED}

// Write is a request that may change the store.
type Write struct {
	Process *Process
	*rest.Request
	// Reconcile is nil for a write from outside any.
	Reconcile *Reconcile
	// Stale is the reconcile's most telling stale read so far, or nil.
	Stale *StaleRead
	// After is the reconcile's latest event, reads apart, when the request was sent.
	After sim.EventID
	// Site is the file and line of the call, in a recorded run.
	Site string
}

// transport takes a life's requests to the simulated server.
type transport struct {
	*life
	// informers is set for the cache's transport, whose lists belong to feeds.
	informers bool
}

// exchange is one request and its answer.
type exchange struct {
	*life
	in        *http.Request
	request   *rest.Request
	reconcile *Reconcile
	site      string

	release func()
	out     *http.Response
	err     error
}

func (t *transport) RoundTrip(in *http.Request) (*http.Response, error) {
	body, err := readBody(in)
	if err != nil {
		return nil, err
	}
	ctx := in.Context()
	x := &exchange{life: t.life, in: in, request: t.Catalog.Parse(in, body)}
	r := x.request
	if r.Answer != nil {
		return r.Answer.HTTP(in), nil
	}
	if t.alive() && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	send := x.call
	switch {
	case r.Verb == spec.RequestWatch:
		send = x.watch
	case r.Verb == spec.RequestList && t.informers:
		send = x.list
	default:
		x.reconcile, x.site = t.reconcileOf(ctx), t.site()
	}
	// A watch's URL will not do as its key, since it holds a random timeout.
	detail := fmt.Sprint(r.Verb, " ", x.selection(), " ", string(body))
	err = t.park(gate{reconcile: x.reconcile, phase: phaseGate, detail: detail, cancelled: ctx.Done()}, func(release func()) {
		x.release = release
		send()
	})
	if errors.Is(err, context.Canceled) {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, err
	}
	return x.out, x.err
}

// selection identifies the objects that a request is about, and their form.
func (x *exchange) selection() string {
	r := x.request
	return fmt.Sprint(x.in.URL.Path, "?", r.Labels, "&", r.Fields, " ", x.in.Header.Get("Accept"))
}

func (x *exchange) answer(response rest.Response) {
	x.out = response.HTTP(x.in)
	x.release()
}

// fail answers with an error of the way to the server, or an injected one.
func (x *exchange) fail(err error) {
	if errors.Is(err, api.ErrUnavailable) {
		x.err = errRefused
		x.release()
		return
	}
	x.answer(rest.Failure(err))
}

// call sends a request that is no part of a feed.
func (x *exchange) call() {
	r, rec := x.request, x.reconcile
	var write *Write
	if r.Verb != spec.RequestGet && r.Verb != spec.RequestList {
		write = &Write{Process: x.Process, Request: r, Reconcile: rec, Site: x.site}
		if rec != nil {
			write.Stale, write.After = rec.Stale, rec.milestone
		}
	}
	object := cmp.Or(pathOf(r.Ref), string(r.Resource))
	var response rest.Response
	x.host.Client.Call(x.threadOf(rec), api.Request{
		Verb: r.Verb, Resource: r.Resource, Object: object,
		Backend: api.BackendFunc(func(by api.Author, _ *api.Request) (api.Object, error) {
			response = x.serve(by, write)
			return response.Object, response.Err
		}),
	}, func(_ api.Object, err error) {
		if errors.Is(err, api.ErrUnavailable) || errors.Is(err, api.ErrInjected) {
			x.locate(x.Kernel.Cause())
			rec.reach(x.Kernel.Cause())
			x.fail(err)
			return
		}
		if err != nil && write != nil {
			rec.reach(sim.Emit(x.thread, sim.Kind(spec.APIFailed), object, refusalNote{r.Verb, object, x.site, err}))
		}
		x.answer(response)
	})
}

// serve carries out a request at the moment when it reaches the server.
func (x *exchange) serve(by api.Author, write *Write) rest.Response {
	x.Writing = write
	response := x.Server.Serve(by, x.request)
	x.Writing = nil
	if response.Changed {
		x.stir()
		x.locate(x.Kernel.Cause())
	}
	if x.reconcile != nil {
		x.reconcile.served(x.request, response)
	}
	return response
}

// locate adds the request's file and line to the note of an event.
func (x *exchange) locate(id sim.EventID) {
	if trace := x.Kernel.Trace(); trace != nil && id != 0 && x.site != "" {
		e := &trace.Events[id-1]
		if _, done := e.Note.(siteNote); !done {
			e.Note = siteNote{e.Note, x.site}
		}
	}
}

// pathOf is empty for a collection.
func pathOf(ref spec.Ref) string {
	if ref.Name == "" {
		return ""
	}
	return ref.String()
}
