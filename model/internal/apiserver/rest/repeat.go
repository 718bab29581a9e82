package rest

import (
	"bytes"
	"net/http"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"

	"example.com/simrun/model/internal/apiserver/api"
)

// maxIdle is how many idle writes are remembered for one object.
const maxIdle = 4

// idleWrites is the updates and patches that have left one version of an object as it is.
// Many operators send the same ones at every reconcile, and judging them is costly.
type idleWrites struct {
	version  api.Object
	requests []*Request
}

// unlessIdle carries out an update or a patch, unless it is known to change nothing.
func (s *Server) unlessIdle(r *Request, current api.Object, write func() (Response, error)) (Response, error) {
	a := attempt{resource: r.resource, subresource: r.Subresource, operation: admissionv1.Update}
	if current == nil || s.real != nil || r.DryRun || s.hookedFor(a) { // A webhook may answer otherwise next time.
		return write()
	}
	key := current.Metadata().Key
	known := s.idle[key]
	if known.version != current {
		known = idleWrites{version: current}
	}
	if slices.ContainsFunc(known.requests, r.repeats) {
		return s.reply(http.StatusOK, r, current), nil
	}
	response, err := write()
	if err == nil && s.store.Get(key) == current && len(known.requests) < maxIdle {
		known.requests = append(known.requests, r)
		s.idle[key] = known
	}
	return response, err
}

// repeats reports whether two writes to one object ask for the same.
func (r *Request) repeats(other *Request) bool {
	return r.resource == other.resource && r.Subresource == other.Subresource && r.patchType == other.patchType &&
		r.manager == other.manager && r.force == other.force && bytes.Equal(r.body, other.body)
}
