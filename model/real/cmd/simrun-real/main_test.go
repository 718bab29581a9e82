package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/simrun/model/internal/child"
	"example.com/simrun/model/real/internal/virtual"
)

func TestVersion(t *testing.T) {
	var out strings.Builder
	err := run([]string{"version"}, nil, &out)
	if err != nil {
		t.Fatal(err)
	}
	var got build
	err = json.Unmarshal([]byte(out.String()), &got)
	if err != nil || got.Kubernetes == "" || !slices.Equal(got.Releases, virtual.Releases()) {
		t.Errorf("got %s (%v)", &out, err)
	}
}

// simrun must know the releases without starting this program.
func TestSimrunKnowsTheReleases(t *testing.T) {
	if got, want := fmt.Sprint(child.Releases()), fmt.Sprint(virtual.Releases()); got != want {
		t.Errorf("simrun expects %s, but this program plays %s", got, want)
	}
}

func TestUsage(t *testing.T) {
	for _, args := range [][]string{nil, {"nonsense"}, {"version", "more"}} {
		err := run(args, nil, nil)
		if err == nil || !strings.HasPrefix(err.Error(), "usage: ") {
			t.Errorf("%q: got %v", args, err)
		}
	}
}
