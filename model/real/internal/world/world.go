// Package world is what Kubernetes' own components stand on in one run: the store
// and its server, a life that faults can kill and pause, and a log.
package world

import (
	"io"
	"slices"
	"time"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/model/real/internal/simruntime"
	"example.com/simrun/model/real/internal/virtual"
	"example.com/simrun/scenarios/spec"
)

// World is one run. Only one goroutine of a run executes at a time, and it is never
// preempted, so nothing here has a lock.
type World struct {
	guest.World
	Scenario *spec.Scenario
	Settings spec.Settings
	Release  virtual.Release
	Truth    *truth.State
	// Dir is the only folder that the run may write in, and its working directory.
	// The path differs from run to run, so no trace may depend on it.
	Dir string
	// Log, unless nil, receives what the components log.
	Log io.Writer

	stage    *cluster.Stage
	lives    map[*simruntime.Process]*Life
	scribe   *simruntime.Process // formats the log, so that no component's draws depend on it
	warnings []string
}

// Attach joins the world to a run, whose server must be set already.
func (w *World) Attach(stage *cluster.Stage) {
	w.stage, w.Kernel, w.Store, w.Truth = stage, stage.Kernel, stage.Store, stage.Truth
	w.lives, w.scribe = map[*simruntime.Process]*Life{}, simruntime.NewProcess("log")
	w.CallSite = requestSite
	w.Bubble.Attach(w.Kernel)
	stage.AddWarnings(func() []string { return w.warnings })
}

// Warn gives the run a warning, once.
func (w *World) Warn(text string) {
	if !slices.Contains(w.warnings, text) {
		w.warnings = append(w.warnings, text)
	}
}

// Current returns the life that the calling goroutine belongs to, or nil.
func (w *World) Current() *Life { return w.lives[simruntime.Current()] }

// ExcuseStart is [cluster.Stage.ExcuseStart].
func (w *World) ExcuseStart() { w.stage.ExcuseStart() }

// Throttled is [cluster.Stage.Throttled].
func (w *World) Throttled(wait time.Duration) { w.stage.Throttled(wait) }
