package controlplane

import (
	"fmt"
	"strings"

	"k8s.io/klog/v2"
	upstream "k8s.io/kubernetes/pkg/controller"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/scenarios/spec"
)

// expectations reports what the syncs of one queue ask of upstream's.
type expectations struct {
	upstream.ControllerExpectationsInterface
	queue *queue[string]
	// decided, unless nil, hears what a sync is about to expect.
	decided func(s *sync, adds, deletes int)
}

func observeExpectations(field *upstream.ControllerExpectationsInterface, q *queue[string]) *expectations {
	e := &expectations{ControllerExpectationsInterface: *field, queue: q}
	*field = e
	return e
}

// SatisfiedExpectations is where a sync, having read its object, gives others a turn.
// Upstream's code takes no time here, so no handler could otherwise run before it acts.
func (e *expectations) SatisfiedExpectations(logger klog.Logger, key string) bool {
	if s := e.queue.underWay[key]; s != nil {
		defer s.yield()
	}
	satisfied := e.ControllerExpectationsInterface.SatisfiedExpectations(logger, key)
	record, exists, _ := e.GetExpectations(key)
	if !exists || record.Fulfilled() {
		return satisfied
	}
	adds, deletes := record.GetExpectations()
	if satisfied {
		e.report(key, spec.ExpectationsExpired, int(adds), int(deletes))
		e.report(key, spec.ExpectationsAbandoned, int(adds), int(deletes))
	} else {
		e.report(key, spec.ExpectationsPending, int(adds), int(deletes))
	}
	return satisfied
}

func (e *expectations) SetExpectations(logger klog.Logger, key string, adds, deletes int) error {
	e.expect(key, adds, deletes)
	return e.ControllerExpectationsInterface.SetExpectations(logger, key, adds, deletes)
}

func (e *expectations) ExpectCreations(logger klog.Logger, key string, adds int) error {
	e.expect(key, adds, 0)
	return e.ControllerExpectationsInterface.ExpectCreations(logger, key, adds)
}

func (e *expectations) ExpectDeletions(logger klog.Logger, key string, deletes int) error {
	e.expect(key, 0, deletes)
	return e.ControllerExpectationsInterface.ExpectDeletions(logger, key, deletes)
}

func (e *expectations) expect(key string, adds, deletes int) {
	s := e.queue.underWay[key]
	if s == nil || adds+deletes == 0 {
		return
	}
	if e.decided != nil {
		e.decided(s, adds, deletes)
	}
	e.report(key, spec.ExpectationsSet, adds, deletes)
}

// report says nothing of a question that is asked outside a sync.
func (e *expectations) report(key string, kind spec.Event, adds, deletes int) {
	if s := e.queue.underWay[key]; s != nil {
		s.report(kind, expectationNote{kind, s.object, adds, deletes})
	}
}

type expectationNote struct {
	kind          spec.Event
	object        spec.Ref
	adds, deletes int
}

// wordings take the object, and then what is awaited.
var wordings = map[spec.Event]string{
	spec.ExpectationsSet:       "expects to see %[2]s for %[1]s",
	spec.ExpectationsPending:   "leaves %s alone, still waiting to see %s",
	spec.ExpectationsExpired:   "finds that its wait for %[2]s for %[1]s has expired",
	spec.ExpectationsAbandoned: "gives up waiting to see %[2]s for %[1]s",
}

func (n expectationNote) String() string {
	var awaited []string
	if n.adds > 0 {
		awaited = append(awaited, annotate.Count(n.adds, "creation"))
	}
	if n.deletes > 0 {
		awaited = append(awaited, annotate.Count(n.deletes, "deletion"))
	}
	return fmt.Sprintf(wordings[n.kind], n.object, strings.Join(awaited, " and "))
}
