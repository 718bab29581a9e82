// Package resttest is for tests of the HTTP front: a transport to it, and random
// requests by which to compare it with a real kube-apiserver.
package resttest

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"sync"

	clientrest "k8s.io/client-go/rest"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/scenarios/spec"
)

// host is the address of a [Transport].
const host = "http://simulated.invalid"

// Transport reaches a server in memory, with no latency and no faults.
type Transport struct {
	server *rest.Server
	mu     sync.Mutex
	// Changes has every write to the store.
	Changes []*api.Change
	// changed is closed and replaced at each change.
	changed chan struct{}
}

// NewTransport connects to the server of a store.
func NewTransport(server *rest.Server, store *api.Store) *Transport {
	t := &Transport{server: server, changed: make(chan struct{})}
	store.Observe(func(_ api.Author, change *api.Change) {
		t.Changes = append(t.Changes, change)
		close(t.changed)
		t.changed = make(chan struct{})
	})
	return t
}

// Config is that of a client with no rate limit.
func (t *Transport) Config() *clientrest.Config {
	return &clientrest.Config{Host: host, Transport: t, QPS: -1}
}

// RoundTrip implements [http.RoundTripper].
func (t *Transport) RoundTrip(in *http.Request) (*http.Response, error) {
	var body []byte
	if in.Body != nil {
		body, _ = io.ReadAll(in.Body)
	}
	r := t.server.Catalog().Parse(in, body)
	t.mu.Lock()
	defer t.mu.Unlock()
	if r.Answer != nil || r.Verb != spec.RequestWatch {
		return t.server.Serve(api.Author{Name: "test"}, r).HTTP(in), nil
	}
	w := &stream{Transport: t, request: r, from: r.From}
	w.ctx, w.stop = context.WithCancel(in.Context())
	if r.Initial {
		list := t.server.Topic(r).List()
		w.pending.Write(t.server.InitialEvents(r, list))
		w.from = list.Version
	}
	out := r.Stream().HTTP(in)
	out.Body, out.ContentLength = w, -1
	return out, nil
}

// stream is the body of a watch.
type stream struct {
	*Transport
	request *rest.Request
	from    api.Version
	pending bytes.Buffer
	ctx     context.Context
	stop    func()
}

func (w *stream) Read(p []byte) (int, error) {
	for {
		changed := w.catchUp()
		if w.pending.Len() > 0 {
			return w.pending.Read(p)
		}
		select {
		case <-changed:
		case <-w.ctx.Done():
			return 0, io.EOF
		}
	}
}

func (w *stream) catchUp() <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, change := range w.Changes {
		if change.Version > w.from && change.Key.Kind == w.request.Ref.Kind {
			w.pending.Write(w.server.Event(w.request, change))
			w.from = change.Version
		}
	}
	return w.changed
}

func (w *stream) Close() error {
	w.stop()
	return nil
}
