//go:build conformance

package apiserver

import (
	"flag"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/version"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	clientrest "k8s.io/client-go/rest"
	featuregatetesting "k8s.io/component-base/featuregate/testing"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/apiserver/rest/resttest"
	"example.com/simrun/model/internal/realcp"
	"example.com/simrun/sim"
)

var (
	firstSeed = flag.Int("first-seed", 0, "the seed of the first request sequence")
	sequences = flag.Int("sequences", 300, "how many request sequences to compare")
)

// The real server is of an earlier release, which this one emulates.
func TestConformanceRequestSequences(t *testing.T) {
	release := version.MajorMinor(1, 34)
	featuregatetesting.SetFeatureGateEmulationVersionDuringTest(t, utilfeature.DefaultFeatureGate, release)
	c := resttest.Comparison{Real: realcp.Start(t).Config, Simulated: func(testing.TB) *clientrest.Config {
		k := sim.New(sim.Seed(1), nil)
		store := api.NewStore(k, true)
		return resttest.NewTransport(newServer(k, store, rest.Real{Release: release, Now: time.Now, Journal: true}), store).Config()
	}}
	c.Sequences(t, slices.Concat(resttest.BuiltIn, resttest.Evictions, resttest.Upstream), *firstSeed, *sequences)
	t.Run("defaults", c.Defaults)
}
