package guest

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"syscall"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// errRefused is how a client meets a server that is down.
var errRefused = &net.OpError{Op: "dial", Net: "tcp", Err: syscall.ECONNREFUSED}

// errTimedOut is how it meets a partition.
var errTimedOut = &net.OpError{Op: "dial", Net: "tcp", Err: os.ErrDeadlineExceeded}

// exchange is one request and its answer.
type exchange struct {
	*Life
	in        *http.Request
	request   *rest.Request
	task      *Task
	tracer    Tracer
	site      string
	heartbeat bool
	// timeout is zero if the request has no deadline.
	timeout time.Duration

	// release lets the sender read out and err.
	release func()
	out     *http.Response
	err     error
}

// selection identifies the objects that a request is about, and their form.
func (x *exchange) selection() string {
	r := x.request
	return fmt.Sprint(x.in.URL.Path, "?", r.Labels, "&", r.Fields, " ", x.in.Header.Get("Accept"))
}

// givenUp reports whether the sender has stopped waiting for the answer.
func (x *exchange) givenUp() bool { return x.in.Context().Err() != nil }

func (x *exchange) answer(response rest.Response) {
	x.out = response.HTTP(x.in)
	x.release()
}

// fail answers with an error of the way to the server, or an injected one.
func (x *exchange) fail(err error) {
	switch {
	case errors.Is(err, api.ErrUnavailable):
		x.err = errRefused
	case errors.Is(err, api.ErrTimeout):
		x.err = errTimedOut
	default:
		x.out = rest.Failure(err).HTTP(x.in)
	}
	x.release()
}

// call sends a request that is no part of a feed.
func (x *exchange) call(basis api.Object) {
	r := x.request
	x.tracer.Sent(x.site)
	object := string(r.Resource)
	if r.Ref.Name != "" {
		object = r.Ref.String()
	}
	var response rest.Response
	x.client.Call(x.ThreadOf(x.task), api.Request{
		Verb: r.Verb, Resource: r.Resource, Object: object, Basis: basis, Timeout: x.timeout,
		Backend: api.BackendFunc(func(by api.Author, _ *api.Request) (api.Object, error) {
			response = x.serve(by)
			return response.Object, response.Err
		}),
	}, func(_ api.Object, err error) {
		if errors.Is(err, api.ErrUnavailable) || errors.Is(err, api.ErrInjected) || errors.Is(err, api.ErrTimeout) {
			x.Locate(x.Kernel.Cause(), x.site)
			x.tracer.Failed(x.Kernel.Cause())
			x.fail(err)
			return
		}
		if err != nil && Writes(r) {
			x.tracer.Failed(sim.Emit(x.thread, sim.Kind(spec.APIFailed), object, refusalNote{r.Verb, object, x.site, err}))
		}
		x.answer(response)
	})
}

// serve carries out a request at the moment when it reaches the server.
func (x *exchange) serve(by api.Author) rest.Response {
	x.tracer.Arrived()
	response := x.Server.Serve(by, x.request)
	if response.Changed {
		x.Locate(x.Kernel.Cause(), x.site)
	}
	if response.Changed && !x.heartbeat {
		x.stir()
	}
	x.tracer.Served(response)
	return response
}

type refusalNote struct {
	verb         spec.RequestVerb
	object, site string
	err          error
}

func (n refusalNote) String() string {
	reason := n.err.Error()
	if apierrors.IsConflict(n.err) || apierrors.IsNotFound(n.err) || apierrors.IsAlreadyExists(n.err) {
		reason = string(apierrors.ReasonForError(n.err))
	}
	return WithSite(fmt.Sprintf("is told that its %s of %s failed: %s", n.verb, n.object, reason), n.site)
}
