package guest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	clientrest "k8s.io/client-go/rest"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Config reaches the simulated server through a transport, with no rate limit. Its
// host never resolves.
func Config(transport http.RoundTripper, userAgent string) *clientrest.Config {
	return &clientrest.Config{
		Host: "http://simrun.invalid", Transport: transport, QPS: -1, UserAgent: userAgent,
		ContentConfig: clientrest.ContentConfig{ContentType: runtime.ContentTypeJSON},
	}
}

// Transport takes a life's requests to the simulated server. Any of its functions
// may be nil.
type Transport struct {
	Life *Life
	// Route chooses the source of a list or a watch, on the kernel's goroutine. With no
	// feed, a list is an ordinary request and a watch is refused.
	Route func(*rest.Request) Source
	// Basis gives a write's [api.Request.Basis] as it is sent, on the kernel's goroutine.
	Basis func(*rest.Request) api.Object
	// Heartbeat picks out the requests that go on even when all is quiet. They, and the
	// events of such a watch, leave the life idle. It is called on the sender's goroutine.
	Heartbeat func(*rest.Request) bool
	// Trace gives a request's task and tracer, or nil. It is called on the sender's goroutine.
	Trace func(context.Context, *rest.Request) (*Task, Tracer)
}

// Source is where an informer's list and watch come from.
type Source struct {
	Feed *api.Feed
	// Topic has at least the objects that the request selects. Nil stands for the whole kind.
	Topic *api.Topic
	// Unpainted leaves it to the caller to record beliefs and truths for the timeline.
	Unpainted bool
}

// Tracer follows, on the kernel's goroutine, one request that is no part of a feed.
type Tracer interface {
	// Sent is given the site of the call, in a recorded run.
	Sent(site string)
	// Arrived and Served come just before and after the server carries it out.
	Arrived()
	Served(rest.Response)
	// Failed is given the event that reports a fault, or the refusal of a write.
	Failed(sim.EventID)
}

// Writes reports whether a request may change the store.
func Writes(r *rest.Request) bool {
	return r.Verb != spec.RequestGet && r.Verb != spec.RequestList && r.Verb != spec.RequestWatch
}

// RoundTrip implements [http.RoundTripper], for any goroutine. A request whose context
// ends fails at once, but still reaches the server if it was sent.
func (t *Transport) RoundTrip(in *http.Request) (*http.Response, error) {
	body, err := ReadBody(in)
	if err != nil {
		return nil, err
	}
	l, ctx := t.Life, in.Context()
	r := l.Catalog.Parse(in, body)
	if r.Answer != nil {
		return r.Answer.HTTP(in), nil
	}
	if l.Alive() && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	x := &exchange{Life: l, in: in, request: r, site: l.RecordedSite(), tracer: noTracer{}}
	x.heartbeat = t.Heartbeat != nil && t.Heartbeat(r)
	if deadline, ok := ctx.Deadline(); ok {
		x.timeout = time.Until(deadline)
	}
	if t.Trace != nil {
		task, tracer := t.Trace(ctx, r)
		x.task, x.tracer = task, cmp.Or(tracer, x.tracer)
	}
	gate := Gate{Task: x.task, Heartbeat: x.heartbeat}
	if l.Bubble.Sorts() {
		// A watch's URL will not do as its key, since it holds a random timeout.
		gate.Detail = fmt.Sprint(r.Verb, " ", x.selection(), " ", string(body))
	}
	err = l.Park(ctx, gate, func(release func()) {
		x.release = release
		t.send(x)
	})
	if err != nil {
		return nil, err
	}
	return x.out, x.err
}

func (t *Transport) send(x *exchange) {
	r := x.request
	var source Source
	if t.Route != nil && (r.Verb == spec.RequestList || r.Verb == spec.RequestWatch) {
		source = t.Route(r)
	}
	switch {
	case source.Feed != nil && r.Verb == spec.RequestWatch:
		x.watch(x.mirror(source))
	case source.Feed != nil:
		x.list(x.mirror(source))
	case t.Basis != nil && Writes(r):
		x.call(t.Basis(r))
	default:
		x.call(nil)
	}
}

// ReadBody reads and closes the body of a request, if it has one.
func ReadBody(in *http.Request) ([]byte, error) {
	if in.Body == nil {
		return nil, nil
	}
	body, err := io.ReadAll(in.Body)
	return body, errors.Join(err, in.Body.Close())
}

type noTracer struct{}

func (noTracer) Sent(string)          {}
func (noTracer) Arrived()             {}
func (noTracer) Served(rest.Response) {}
func (noTracer) Failed(sim.EventID)   {}
