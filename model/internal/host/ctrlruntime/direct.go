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
	reader, err := client.New(guest.Config(direct{w.Catalog, w.Server}, userAgent), client.Options{Scheme: scheme, Mapper: w.Mapper})
	return struct{ client.Reader }{reader}, err
}

// direct answers discovery and, if it has a server, reads, in no time.
type direct struct {
	catalog *rest.Catalog
	server  *rest.Server
}

func (d direct) RoundTrip(in *http.Request) (*http.Response, error) {
	r := d.catalog.Parse(in, nil)
	switch {
	case r.Answer != nil:
		return r.Answer.HTTP(in), nil
	case d.server == nil || (r.Verb != spec.RequestGet && r.Verb != spec.RequestList):
		return nil, errors.New("only reads are served here")
	}
	return d.server.Serve(api.Author{}, r).HTTP(in), nil
}
