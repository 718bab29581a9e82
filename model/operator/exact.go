package operator

import (
	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"example.com/simrun/model/internal/host/bubble"
	"example.com/simrun/scenarios/spec"
)

// rehearse fills the libraries' caches, where that is all that keeps runs from being exact.
func (s *rig) rehearse(scenario *spec.Scenario) {
	if bubble.Exact() && s.err == nil {
		understudy := &rig{crew: s.crew, t: s.t, references: map[referenceKey]*reference{}}
		_, _ = runOn(understudy, scenario) // The run that counts meets the same error.
		s.err = understudy.err
	}
}

// hushRootLog gives controller-runtime a logger, unless it has one. It complains of having
// none 30 s after its start, which with the overlay is 30 s into a run.
func hushRootLog() {
	if bubble.Exact() {
		log.SetLogger(logr.New(log.NullLogSink{}))
	}
}
