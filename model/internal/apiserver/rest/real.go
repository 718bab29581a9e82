package rest

import (
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilversion "k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/version"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Real is what a server needs in order to serve Kubernetes' own components.
type Real struct {
	Release *utilversion.Version
	// Now is the components' clock, which runs ahead of the kernel's.
	Now func() time.Time
	// Strategies has upstream's own. A kind that it lacks gets this package's.
	Strategies map[schema.GroupKind]Strategy
	// Journal keeps every write, so that an object's first apply knows who owns its
	// fields. Kubernetes' components never apply, and their heartbeats would fill it.
	Journal bool
}

// reality is the state of a server beside real components.
type reality struct {
	Real
	// began is the creation time of whatever is seeded.
	began metav1.Time
	// deleted has when each object was first told to go.
	deleted map[api.UID]metav1.Time
}

// NewReal serves a store, which must be empty, to Kubernetes' own components. Unlike
// [New]'s, this server makes up no status: readers get just what was written.
func NewReal(k *sim.Kernel, store *api.Store, r Real) *Server {
	s := newServer(k, store, r.catalog())
	s.real = &reality{Real: r, deleted: map[api.UID]metav1.Time{}}
	s.real.began = s.now()
	if !r.Journal {
		s.journals = nil
	}
	store.AddAdmission(directWrites{s})
	store.Observe(s.noteDeletion)
	return s
}

func (s *Server) noteDeletion(_ api.Author, change *api.Change) {
	if change.Old != nil && change.New != nil && change.New.Metadata().Deleting() && !change.Old.Metadata().Deleting() {
		s.real.deleted[change.New.Metadata().UID] = s.now()
	}
}

func (r Real) catalog() *Catalog {
	c := newCatalog(version.Info{
		Major: strconv.Itoa(int(r.Release.Major())), Minor: strconv.Itoa(int(r.Release.Minor())), GitVersion: "v" + r.Release.WithPatch(r.Release.Patch()).String(),
	})
	c.protobuf = true
	stable, unstable := builtIn()
	resources := make([]*resource, len(stable))
	for i, shared := range stable {
		served := *shared
		served.upstream = r.Strategies[served.gvk.GroupKind()]
		_, served.hasStatus = served.goType.FieldByName("Status")
		switch {
		case served.gvk.Kind == "ServiceAccount":
			served.subresources = []Subresource{Token}
		case served.gvk.Kind == "Pod" && served.upstream != nil:
			served.subresources = append(slices.Clip(served.subresources), Resize)
		}
		resources[i] = &served
	}
	c.add(resources)
	// A feature gate, or an emulated release, has components watch these.
	for _, served := range unstable {
		c.byPath[served.gvk.GroupVersion().WithResource(served.plural)] = served
	}
	return c
}

// StaticPod is the manifest of a static pod, for the caller to change.
func (s *Server) StaticPod(pod *api.Pod) *corev1.Pod {
	out := s.composed(s.catalog.version(spec.KindPod, ""), pod).(*corev1.Pod)
	out.Labels = labels.Merge(pod.Labels, nil)
	return out
}
