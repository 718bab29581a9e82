// Package child plays each run in a process of its own: the program simrun-real, which
// can play only one. [Engine] is the parent's side, and [Serve] the child's.
//
// The parent sends one request, as a gob. The child sends a greeting, then frames that
// each begin with a [tag]. Only the greeting must stay the same between releases.
package child

import (
	"encoding/gob"
	"fmt"
	"time"

	"example.com/simrun/model/internal"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Command is the argument that has the program call [Serve].
const Command = "serve"

func greeting() string { return "simrun-real " + internal.Fingerprint() + "\n" }

// A tag says what follows it. What is sent during a run is framed by hand, since an
// encoder would draw from the run's randomness.
type tag = byte

const (
	beatTag  tag = '.' // nothing
	logTag   tag = 'l' // a length as a uvarint, and that much of the log
	replyTag tag = 'r' // the reply as a gob, which ends the stream
)

type request struct {
	// Scenarios are each offered to the engine, which may refuse them.
	Scenarios []parcel
	// Play, unless nil, says how to play the first.
	Play *play
}

type play struct {
	Release string
	// Dir does not exist yet. The child makes it, and both sides remove it, so that
	// it goes whichever of them is killed.
	Dir                  string
	Settings             spec.Settings
	Checks               []spec.Invariant
	Seed                 sim.Seed
	Budget               int64
	Observe, Record, Log bool
	// Observed and Pods ask for what the options of those names do.
	Observed, Pods bool
}

type reply struct {
	// Refusals has an entry for each scenario, which is empty if it can be played.
	Refusals []string

	Findings []invariant.Finding
	Digest   uint64
	Steps    int64
	End      time.Duration
	// Err is empty if the run reached a verdict.
	Err     string
	Details cluster.Details
	// Observed has no notes. Those in Trace are each a sim.Finding or a sim.Text.
	Observed []sim.Event
	Trace    sim.Trace
	Pods     podhistory.History
}

func init() {
	gob.Register(sim.Finding{})
	gob.Register(sim.Text(""))
}

// A parcel is a scenario as its file, with what a file leaves out.
type parcel struct {
	File string
	Text []byte
	// Lines and Paths have an entry for each step.
	Lines []int
	Paths []string
}

func pack(s *spec.Scenario) parcel {
	p := parcel{File: s.File, Text: spec.Marshal(s)}
	for _, step := range s.Steps {
		apply, _ := step.Action.(spec.Apply)
		p.Lines, p.Paths = append(p.Lines, step.Line), append(p.Paths, apply.Path)
	}
	return p
}

func (p parcel) open() (*spec.Scenario, error) {
	s, err := spec.Parse("scenario.yaml", p.Text, spec.ForRealEngine())
	if err != nil {
		return nil, err
	}
	if len(s.Steps) != len(p.Lines) {
		return nil, fmt.Errorf("%d steps were sent, but %d arrived", len(p.Lines), len(s.Steps))
	}
	s.File = p.File
	for i := range s.Steps {
		step := &s.Steps[i]
		step.Line = p.Lines[i]
		if apply, ok := step.Action.(spec.Apply); ok {
			apply.Path = p.Paths[i]
			step.Action = apply
		}
	}
	return s, nil
}
