// Fake stands in for simrun-real in tests of the root module. It plays the models, unless
// a scenario's name asks it to go wrong.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"time"

	"example.com/simrun/model/internal/child"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

func main() {
	err := child.Serve(os.Stdin, os.Stdout, child.Backend{Refusal: refusal, Play: play})
	if err != nil {
		log.Fatal(err)
	}
}

func refusal(s *spec.Scenario) error {
	for _, n := range s.Nodes {
		if slices.Contains(n.Sources, spec.SourceEtcd) {
			return fmt.Errorf("%s has an etcd source", n.Ref())
		}
	}
	for _, step := range s.Steps {
		if stale, ok := step.Action.(spec.Stale); ok && !spec.Pattern("kubelet/*/*").Match(string(stale.Feed)) && !spec.Pattern("scheduler/*").Match(string(stale.Feed)) {
			return fmt.Errorf("line %d: no stale list for %s", step.Line, stale.Feed)
		}
	}
	return nil
}

func play(s *spec.Scenario, o cluster.Options, run child.Run) *cluster.Outcome {
	// The file shows tests which process this is, and gives the folder something to hold.
	err := os.WriteFile(strconv.Itoa(os.Getpid()), nil, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	if run.Log != nil {
		fmt.Fprintf(run.Log, "playing %s on %s\n", s.Name, run.Release)
	}
	switch s.Name {
	case "hangs":
		time.Sleep(time.Hour)
	case "dies":
		panic("out of order")
	case "hogs":
		hoard := slices.Repeat([]byte{1}, 128<<20)
		time.Sleep(time.Hour)
		log.Print(len(hoard))
	case "plods":
		for range 50 {
			time.Sleep(50 * time.Millisecond)
			run.Beat()
		}
	case "wanders":
		o.Chooser = sim.Seed(os.Getpid())
	}
	return cluster.Play(context.Background(), s, o)
}
