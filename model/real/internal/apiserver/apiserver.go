// Package apiserver plugs Kubernetes' own defaults, admission plugins and registry
// strategies into the HTTP front of the simulation's store.
package apiserver

import (
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/sim"
)

// New serves an empty store to the components of a release, such as "1.37". It must be
// made and used in their bubble, since upstream's code reads the clock.
func New(k *sim.Kernel, store *api.Store, release string) *rest.Server {
	return newServer(k, store, rest.Real{Release: version.MustParse(release), Now: time.Now})
}

func newServer(k *sim.Kernel, store *api.Store, options rest.Real) *rest.Server {
	plugins := newAdmission()
	options.Strategies = map[schema.GroupKind]rest.Strategy{}
	for kind, registered := range registry() { //maporder:ok fills a map
		options.Strategies[kind] = strategy{registered, plugins}
	}
	server := rest.NewReal(k, store, options)
	plugins.server, plugins.store = server, store
	return server
}
