// Package rest is the Kubernetes HTTP API, as a synchronous and deterministic
// layer over the simulation's store.
//
// A transport reads a request with [Catalog.Parse]. Unless that already holds the
// answer, it calls [Server.Serve] at the simulated moment when the request
// arrives. Lists and watches that go through an api.Feed use [Server.Topic],
// [Server.List], [Server.InitialEvents] and [Server.Event] instead.
package rest

import (
	"net/http"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Server serves one run's store. Like the store, it is for one goroutine at a
// time.
type Server struct {
	catalog *Catalog
	kernel  *sim.Kernel
	store   *api.Store

	// real is nil for a server beside the models.
	real *reality
	// writing is zero between writes.
	writing ownWrite

	rendered     renderings
	templates    map[*api.Template]*corev1.PodTemplateSpec
	conditions   map[*api.Deployment][]appsv1.DeploymentCondition
	jobsFinished map[api.UID]time.Duration
	// journals is nil if none are kept.
	journals map[*api.Key]journal
	// applied holds the manifest that the scenario last gave for each object.
	applied map[*api.Key][]byte
	idle    map[*api.Key]idleWrites

	webhooks []servedWebhook
	// converter is nil if versions differ only in name.
	converter Converter
}

// New serves the store that the models work on. It is cheap.
func New(k *sim.Kernel, store *api.Store, catalog *Catalog) *Server {
	s := newServer(k, store, catalog)
	s.jobsFinished = map[api.UID]time.Duration{}
	store.Observe(s.followConditions)
	store.Observe(s.noteFinishedJob)
	return s
}

func newServer(k *sim.Kernel, store *api.Store, catalog *Catalog) *Server {
	s := &Server{
		catalog: catalog, kernel: k, store: store,
		templates:  map[*api.Template]*corev1.PodTemplateSpec{},
		conditions: map[*api.Deployment][]appsv1.DeploymentCondition{},
		journals:   map[*api.Key]journal{}, applied: map[*api.Key][]byte{}, idle: map[*api.Key]idleWrites{},
	}
	store.Observe(s.forgetRemoved)
	return s
}

// Catalog is the kinds that are served.
func (s *Server) Catalog() *Catalog { return s.catalog }

// Serve answers any request but a watch, at once and from the true state.
func (s *Server) Serve(by api.Author, r *Request) Response {
	if r.Answer != nil {
		return *r.Answer
	}
	before := s.store.Version()
	response, err := s.serve(by, r)
	if err != nil {
		response = Failure(err)
	}
	response.Changed = s.store.Version() != before
	return response
}

func (s *Server) serve(by api.Author, r *Request) (Response, error) {
	switch {
	case r.Verb == spec.RequestWatch:
		return Response{}, apierrors.NewMethodNotSupported(r.resource.groupResource(), string(r.Verb))
	case r.Verb == spec.RequestList:
		return s.List(r, s.Topic(r).List()), nil
	case r.Subresource == Token:
		return s.token(r)
	case r.Subresource == Binding:
		return s.bind(by, r)
	case r.Verb == spec.RequestCreate:
		return s.post(by, r)
	case r.Verb == spec.RequestDelete && r.Ref.Name == "":
		return s.deleteCollection(by, r)
	}
	current := s.store.Get(s.store.Key(r.Ref))
	switch {
	case r.Subresource == Scale && current == nil:
		return Response{}, r.notFound()
	case r.Subresource == Scale:
		return s.scale(by, r, current)
	case r.Verb == spec.RequestUpdate:
		return s.unlessIdle(r, current, func() (Response, error) { return s.put(by, r, current) })
	case r.Verb == spec.RequestPatch:
		return s.unlessIdle(r, current, func() (Response, error) { return s.patch(by, r, current) })
	case current == nil:
		return Response{}, r.notFound()
	case r.Subresource == Eviction:
		return s.evict(by, r, current)
	case r.Verb == spec.RequestDelete:
		return s.delete(by, r, current)
	}
	return s.reply(http.StatusOK, r, current), nil
}

// reply answers with a stored object.
func (s *Server) reply(code int, r *Request, object api.Object) Response {
	return Response{Code: code, Body: r.shape(s.render(r.resource, object)), Object: object, mediaType: r.replyType()}
}

// preview answers with an object that is not in the store.
func preview(code int, r *Request, object Object) Response {
	return Response{Code: code, Body: r.shape(&rendering{object: object}), mediaType: r.replyType()}
}

// clock is the time as the server's clients know it.
func (s *Server) clock() time.Time {
	if s.real != nil {
		return s.real.Now()
	}
	return s.kernel.Now()
}

// timeAt is a moment of the run, to the second as the API gives it.
func (s *Server) timeAt(elapsed time.Duration) metav1.Time {
	return metav1.NewTime(s.clock().Add(elapsed - s.kernel.Elapsed()).Truncate(time.Second))
}

// elapsedAt undoes timeAt. A time that is missing means now.
func (s *Server) elapsedAt(t metav1.Time) time.Duration {
	if t.IsZero() {
		return s.kernel.Elapsed()
	}
	return s.kernel.Elapsed() - s.clock().Sub(t.Truncate(time.Second))
}

func (s *Server) now() metav1.Time { return s.timeAt(s.kernel.Elapsed()) }
