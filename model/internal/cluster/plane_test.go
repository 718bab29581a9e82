package cluster

import (
	"slices"
	"strings"
	"testing"
)

// The manager lists each resource once for all of its controllers, but for one that a step singles out.
func TestControllersShareTheirCaches(t *testing.T) {
	const story = "deployments: [web]\nsteps:\n- {at: 1s, restart: controller-manager}\n"
	for text, want := range map[string][]string{
		story: {"controller-manager/pods"},
		story + "- {at: 9s, delay: deployment-controller/pods, for: 1s}": {"controller-manager/pods", "deployment-controller/pods"},
		story + "era: after-24142":                                       {"deployment-controller/pods", "replicaset-controller/pods"},
	} {
		_, events := play(t, text, Options{})
		var got []string
		for _, event := range events {
			if _, feed, listed := strings.Cut(event, " informer.listed "); listed && strings.HasSuffix(feed, "/pods") {
				got = append(got, feed)
			}
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("%s\nlists %q, want %q", text, got, want)
		}
	}
}
