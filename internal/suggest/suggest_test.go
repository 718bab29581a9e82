package suggest

import (
	"strings"
	"testing"
)

func TestEachDegreeOfLikeness(t *testing.T) {
	choices := []string{"grace", "replicas", "minReadySeconds", "rs"}
	for _, c := range []struct{ word, slip, nearest, related string }{
		{"Replcas", "replicas", "replicas", "replicas"},
		{"grc", "grace", "grace", "grace"},
		{"minRedySecs", "", "", ""},
		{"minReady", "", "minReadySeconds", "minReadySeconds"},
		{"terminationGracePeriodSeconds", "", "", "grace"},
		{"xy", "", "", ""},
		{"grace" + strings.Repeat("e", longest), "", "", ""},
	} {
		slip, _ := Slip(c.word, choices)
		nearest, _ := Nearest(c.word, choices)
		related, _ := Related(c.word, choices)
		if slip != c.slip || nearest != c.nearest || related != c.related {
			t.Errorf("%s: got %q, %q and %q; want %q, %q and %q", c.word, slip, nearest, related, c.slip, c.nearest, c.related)
		}
	}
}
