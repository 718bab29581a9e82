package guest

import (
	"errors"
	"io"
	"net/http"

	"k8s.io/apimachinery/pkg/runtime"
	clientrest "k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/scenarios/spec"
)

// Config reaches the simulated server through a transport. Its host never resolves.
func Config(transport http.RoundTripper) *clientrest.Config {
	return &clientrest.Config{
		Host: "http://simrun.invalid", Transport: transport, QPS: -1, UserAgent: "manager",
		ContentConfig: clientrest.ContentConfig{ContentType: runtime.ContentTypeJSON},
	}
}

// NewAPI serves the given CRDs, the built-in kinds and those of the schemes.
func NewAPI(crds []string, schemes ...*runtime.Scheme) (API, error) {
	catalog, err := rest.NewCatalog(crds, schemes...)
	if err != nil {
		return API{}, err
	}
	discovery := direct{catalog: catalog}
	mapper, err := apiutil.NewDynamicRESTMapper(Config(discovery), &http.Client{Transport: discovery})
	return API{Catalog: catalog, Mapper: mapper}, err
}

// Truth reads the store as it is. It is for the kernel's goroutine.
func (w *World) Truth(scheme *runtime.Scheme) (client.Reader, error) {
	reader, err := client.New(Config(direct{w.Catalog, w.Server}), client.Options{Scheme: scheme, Mapper: w.Mapper})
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

func readBody(in *http.Request) ([]byte, error) {
	if in.Body == nil {
		return nil, nil
	}
	body, err := io.ReadAll(in.Body)
	return body, errors.Join(err, in.Body.Close())
}
