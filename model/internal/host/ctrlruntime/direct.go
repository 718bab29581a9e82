package ctrlruntime

import (
	"errors"
	"net/http"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/scenarios/spec"
)

// userAgent is the field manager of a write that names none.
const userAgent = "manager"

// API is what stays the same from run to run. Any goroutine may use it.
type API struct {
	Catalog *rest.Catalog
	Mapper  meta.RESTMapper
}

// NewAPI serves the given CRDs, the built-in kinds and those of the schemes.
func NewAPI(crds []string, schemes ...*runtime.Scheme) (API, error) {
	catalog, err := rest.NewCatalog(crds, schemes...)
	if err != nil {
		return API{}, err
	}
	discovery := direct{catalog: catalog}
	mapper, err := apiutil.NewDynamicRESTMapper(guest.Config(discovery, userAgent), &http.Client{Transport: discovery})
	return API{Catalog: catalog, Mapper: mapper}, err
}

// Truth reads the store as it is. It is for the kernel's goroutine.
func (w *World) Truth(scheme *runtime.Scheme) (client.Reader, error) {
	reader, err := w.clientOn(direct{catalog: w.Catalog, server: w.Server}, scheme)
	return struct{ client.Reader }{reader}, err
}

// ClientOf is [World.Truth] for a part of Kubernetes, which may write too.
func (w *World) ClientOf(author string, scheme *runtime.Scheme) (client.Client, error) {
	return w.clientOn(direct{catalog: w.Catalog, server: w.Server, author: author}, scheme)
}

func (w *World) clientOn(transport http.RoundTripper, scheme *runtime.Scheme) (client.Client, error) {
	return client.New(guest.Config(transport, userAgent), client.Options{Scheme: scheme, Mapper: w.Mapper})
}

// direct answers in no time: discovery, reads if it has a server, and writes if it has an author.
type direct struct {
	catalog *rest.Catalog
	server  *rest.Server
	author  string
	// pretends makes a dry run of every write.
	pretends bool
}

func (d direct) RoundTrip(in *http.Request) (*http.Response, error) {
	body, err := guest.ReadBody(in)
	if err != nil {
		return nil, err
	}
	r := d.catalog.Parse(in, body)
	switch {
	case r.Answer != nil:
		return r.Answer.HTTP(in), nil
	case d.pretends:
		r.DryRun = true
	case d.server == nil || r.Verb == spec.RequestWatch || (guest.Writes(r) && d.author == ""):
		return nil, errors.New("only reads are served here")
	}
	return d.server.Serve(api.Author{Name: d.author}, r).HTTP(in), nil
}
