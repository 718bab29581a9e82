package rest

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"sync"
	"testing"

	clientrest "k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const testCRDs = "testdata/crds"

var (
	tester      = api.Author{Name: "test"}
	testCatalog = sync.OnceValues(func() (*Catalog, error) { return NewCatalog([]string{testCRDs}) })
)

// fixture is a server behind an in-memory transport that has no latency.
type fixture struct {
	*Server
	mu      sync.Mutex
	changes []*api.Change
	// changed is closed and replaced at each change.
	changed chan struct{}
}

func newFixture(t testing.TB) *fixture {
	t.Helper()
	catalog, err := testCatalog()
	if err != nil {
		t.Fatal(err)
	}
	return fixtureFor(catalog)
}

func fixtureFor(catalog *Catalog) *fixture {
	k := sim.New(sim.Seed(1), nil)
	f := &fixture{Server: New(k, api.NewStore(k, true), catalog), changed: make(chan struct{})}
	f.store.Observe(func(_ api.Author, change *api.Change) {
		f.changes = append(f.changes, change)
		close(f.changed)
		f.changed = make(chan struct{})
	})
	return f
}

func (f *fixture) config() *clientrest.Config {
	return &clientrest.Config{Host: "http://simulated.invalid", Transport: f, QPS: -1}
}

func (f *fixture) client(t testing.TB) client.Client {
	t.Helper()
	c, err := client.New(f.config(), client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func (f *fixture) RoundTrip(in *http.Request) (*http.Response, error) {
	var body []byte
	if in.Body != nil {
		body, _ = io.ReadAll(in.Body)
	}
	r := f.catalog.Parse(in, body)
	f.mu.Lock()
	defer f.mu.Unlock()
	if r.Answer != nil || r.Verb != spec.RequestWatch {
		return f.Serve(tester, r).HTTP(in), nil
	}
	w := &stream{fixture: f, request: r, from: r.From}
	w.ctx, w.stop = context.WithCancel(in.Context())
	if r.Initial {
		list := f.Topic(r).List()
		w.pending.Write(f.InitialEvents(r, list))
		w.from = list.Version
	}
	out := r.Stream().HTTP(in)
	out.Body, out.ContentLength = w, -1
	return out, nil
}

// stream is the body of a watch.
type stream struct {
	*fixture
	request *Request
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
	for _, change := range w.changes {
		if change.Version > w.from && change.Key.Kind == w.request.Ref.Kind {
			w.pending.Write(w.Event(w.request, change))
			w.from = change.Version
		}
	}
	return w.changed
}

func (w *stream) Close() error {
	w.stop()
	return nil
}
