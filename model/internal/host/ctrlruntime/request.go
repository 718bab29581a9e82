package ctrlruntime

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	clientrest "k8s.io/client-go/rest"

	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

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

// errStreaming answers exec, attach and port-forward, which go around a config's transport.
var errStreaming = errors.New("simrun runs no real containers, so exec, attach and port-forward need a fake")

// config is what an operator is given. Nothing that is made from it opens a socket.
func config(transport http.RoundTripper) *clientrest.Config {
	c := guest.Config(transport, userAgent)
	c.Proxy = func(*http.Request) (*url.URL, error) { return nil, errStreaming }
	return c
}

// transport gives each resource a feed. Only the informers' lists go through it.
func (l *life) transport(informers bool) *guest.Transport {
	fed := func(r *rest.Request) bool {
		return r.Verb == spec.RequestWatch || (informers && r.Verb == spec.RequestList)
	}
	return &guest.Transport{
		Life: l.guest, Heartbeat: l.isHeartbeat,
		Route: func(r *rest.Request) guest.Source {
			l.asked(r)
			if !fed(r) {
				return guest.Source{}
			}
			return guest.Source{Feed: l.host.Feed(r.Resource)}
		},
		Trace: func(ctx context.Context, r *rest.Request) (*guest.Task, guest.Tracer) {
			if fed(r) {
				return nil, nil
			}
			if l.Main != nil {
				return l.tracePlain(r)
			}
			t := &tracer{process: l.Process, request: r, reconcile: l.reconcileOf(ctx)}
			return t.reconcile.asTask(), t
		},
	}
}

func (w *World) asked(r *rest.Request) {
	if w.Asked != nil {
		w.Asked(r)
	}
}

// tracer implements [guest.Tracer].
type tracer struct {
	process *Process
	request *rest.Request
	// reconcile is nil outside any, and write is nil for a read.
	reconcile *Reconcile
	write     *Write
}

func (t *tracer) Sent(site string) {
	t.process.asked(t.request)
	if !guest.Writes(t.request) {
		return
	}
	t.write = &Write{Process: t.process, Request: t.request, Reconcile: t.reconcile, Site: site}
	if r := t.reconcile; r != nil {
		t.write.Stale, t.write.After = r.Stale, r.milestone
	}
}

func (t *tracer) Arrived() { t.process.Writing = t.write }

func (t *tracer) Served(response rest.Response) {
	t.process.Writing = nil
	if t.reconcile != nil {
		t.reconcile.served(t.request, response)
	}
}

func (t *tracer) Failed(event sim.EventID) { t.reconcile.reach(event) }
