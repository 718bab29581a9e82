//go:build conformance

package rest_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"k8s.io/client-go/discovery"
	clientrest "k8s.io/client-go/rest"

	"example.com/simrun/model/internal/apiserver/rest/resttest"
	"example.com/simrun/model/internal/realcp"
)

var (
	firstSeed = flag.Int("first-seed", 0, "the seed of the first request sequence")
	sequences = flag.Int("sequences", 300, "how many request sequences to compare")
)

func TestConformanceRequestSequences(t *testing.T) {
	c := resttest.Comparison{Real: realcp.Start(t, testCRDs).Config, Simulated: func(t testing.TB) *clientrest.Config { return newFixture(t).Config() }}
	c.Sequences(t, subjects, *firstSeed, *sequences)
	t.Run("defaults", c.Defaults)
	t.Run("evictions", func(t *testing.T) {
		c.Simulated = func(testing.TB) *clientrest.Config { return newRealFixture(true).Config() }
		c.Sequences(t, resttest.Evictions, *firstSeed+*sequences, *sequences/5)
	})
}

// Whatever both servers serve has the same name, kind, scope and subresources.
func TestConformanceDiscovery(t *testing.T) {
	served := func(config *clientrest.Config) map[string]string {
		_, lists, err := discovery.NewDiscoveryClientForConfigOrDie(config).ServerGroupsAndResources()
		ok(t, err)
		all := map[string]string{}
		for _, list := range lists {
			for _, r := range list.APIResources {
				all[list.GroupVersion+" "+r.Name] = fmt.Sprint(r.Kind, " namespaced: ", r.Namespaced)
			}
		}
		return all
	}
	want, got := served(realcp.Start(t, testCRDs).Config), served(newFixture(t).Config())
	compared := 0
	for name, description := range got {
		if want[strings.TrimSuffix(strings.TrimSuffix(name, "/status"), "/scale")] == "" {
			t.Logf("%s is newer than the real server", name)
			continue
		}
		compared++
		equal(t, name, description, want[name])
		for _, sub := range []string{"/status", "/scale"} {
			equal(t, name+sub, got[name+sub], want[name+sub])
		}
	}
	t.Logf("%d resources and subresources compared", compared)
}
