package rest_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/apiserver/rest/resttest"
	"example.com/simrun/sim"
)

const testCRDs = "testdata/crds"

var (
	tester      = api.Author{Name: "test"}
	testCatalog = sync.OnceValues(func() (*rest.Catalog, error) { return rest.NewCatalog([]string{testCRDs}) })
	subjects    = slices.Concat(resttest.CustomResources, resttest.BuiltIn)
)

// fixture is a server with its store and a transport.
type fixture struct {
	*rest.Server
	*resttest.Transport
	store *api.Store
}

func newFixture(t testing.TB) *fixture {
	t.Helper()
	catalog, err := testCatalog()
	if err != nil {
		t.Fatal(err)
	}
	return fixtureFor(catalog)
}

func fixtureFor(catalog *rest.Catalog) *fixture {
	k := sim.New(sim.Seed(1), nil)
	store := api.NewStore(k, true)
	server := rest.New(k, store, catalog)
	return &fixture{server, resttest.NewTransport(server, store), store}
}

// realTime is where the components' clock stands. The kernel's is behind it.
var realTime = time.Date(2000, 1, 1, 0, 1, 0, 0, time.UTC)

// newRealFixture serves real components, but with none of upstream's strategies.
func newRealFixture(journal bool) *fixture {
	k := sim.New(sim.Seed(1), nil)
	store := api.NewStore(k, true)
	server := rest.NewReal(k, store, rest.Real{Release: version.MajorMinor(1, 37), Now: func() time.Time { return realTime }, Journal: journal})
	return &fixture{server, resttest.NewTransport(server, store), store}
}

func (f *fixture) client(t testing.TB) client.Client {
	t.Helper()
	c, err := client.New(f.Config(), client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func lookUp(doc *unstructured.Unstructured, path string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(doc.Object, strings.Split(path, ".")...)
	return value
}

// Any dependence on map order, the wall clock or global randomness would show as
// a difference between two plays of one seed.
func TestEqualRequestsGetEqualBytes(t *testing.T) {
	for seed := range 3 * len(subjects) {
		equal(t, fmt.Sprint("seed ", seed), resttest.Replies(t, newFixture(t).Config(), subjects, seed), resttest.Replies(t, newFixture(t).Config(), subjects, seed))
	}
}
