package model_test

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/simrun/model"
	"example.com/simrun/scenarios"
	"example.com/simrun/sim"
)

var update = flag.Bool("update", false, "rewrite testdata/golden")

// golden is a catalog scenario's result, with a hash of all that each variant's
// timeline would show.
type golden struct {
	*model.Result
	Traces []string `json:"traces"`
}

// A change that only moves code leaves these files alone. One that alters a model
// rewrites them with -update, in a commit that says why.
func TestCatalogGivesItsGoldenResults(t *testing.T) {
	for _, name := range scenarios.Names() {
		t.Run(name, func(t *testing.T) {
			g := golden{Result: run(t, bundled(t, name), model.Options{Record: true, Diagnose: true})}
			for _, v := range g.Variants {
				g.Traces = append(g.Traces, hashOf(v.Trace))
			}
			got, err := json.MarshalIndent(g, "", " ")
			if err != nil {
				t.Fatal(err)
			}
			path := filepath.Join("testdata", "golden", name+".json")
			if *update {
				if err := os.WriteFile(path, append(got, '\n'), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(string(want), string(got)+"\n"); diff != "" {
				t.Errorf("(-golden +got)\n%s", diff)
			}
		})
	}
}

func hashOf(trace *sim.Trace) string {
	h := sha256.New()
	for _, e := range trace.Events {
		fmt.Fprintln(h, e.Cause, e.At, e.Kind, e.Actor, e.Object, e.Message())
	}
	fmt.Fprintln(h, trace.Lanes, trace.States, trace.Windows, trace.Samples, trace.Beliefs, trace.End)
	return fmt.Sprintf("%x", h.Sum(nil)[:8])
}
