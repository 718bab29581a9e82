package check

import (
	"fmt"
	"slices"
	"time"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/slab"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// looksPerLimit is how often within stallLimit the clocks are read.
const looksPerLimit = 10

// stallWatch is no-stall. It looks only at objects that have changed, and only
// until they owe nothing.
type stallWatch struct {
	judge    *Judge
	limit    time.Duration
	thread   sim.Thread
	suspects []*suspect
	byKey    api.Map[*suspect]
	armed    bool // a look is scheduled
	memory   slab.Of[suspect]
}

type suspect struct {
	key *api.Key
	// waited is how long the clock has run since the controller last made progress.
	waited   time.Duration
	running  bool // the clock was running at the last look
	reported bool
}

func (s *stallWatch) suspectFamily(w *Workload, progress bool) {
	for ; w != nil; w = w.Parent {
		s.suspect(w.Key, progress)
	}
}

func (s *stallWatch) suspect(key *api.Key, progress bool) {
	if s.limit == sim.Never {
		return
	}
	sus := s.byKey.Get(key)
	if sus == nil {
		sus = s.memory.New()
		sus.key = key
		*s.byKey.At(key), s.suspects = sus, append(s.suspects, sus)
	}
	if progress {
		sus.waited, sus.running, sus.reported = 0, false, false
	}
	if !s.armed {
		s.arm()
	}
}

func (s *stallWatch) interval() time.Duration { return max(s.limit/looksPerLimit, time.Millisecond) }

func (s *stallWatch) arm() {
	if s.thread == (sim.Thread{}) {
		s.thread = s.judge.kernel.Process("stall watch").Thread()
	}
	s.armed = true
	s.thread.At(s.judge.kernel.Elapsed()+s.interval(), s.look)
}

func (s *stallWatch) look() {
	s.armed = false
	calm, open := s.judge.world.Calm(), false
	s.suspects = slices.DeleteFunc(s.suspects, func(sus *suspect) bool {
		if s.examine(sus, calm) {
			open = open || !sus.reported
			return false
		}
		*s.byKey.At(sus.key) = nil
		return true
	})
	if open && !s.armed {
		s.arm()
	}
}

// examine moves a suspect's clock on, and reports whether it still owes work.
func (s *stallWatch) examine(sus *suspect, calm bool) bool {
	j := s.judge
	object := j.store.Get(sus.key)
	task, actor := j.due(object)
	if task == noTask {
		return false
	}
	d := api.As[*api.Deployment](object)
	running := calm && !j.world.Retrying(sus.key) && (d == nil || j.statusesTrue(j.workloadOf(&d.Meta)))
	if running && sus.running {
		sus.waited += s.interval()
	}
	sus.running = running
	if sus.waited > s.limit && !sus.reported {
		sus.reported = true
		j.kernel.Because(0)
		j.report(Finding{
			Invariant: spec.NoStall, Actor: actor, Object: sus.key.Path, Related: ownerOf(object), Class: task.class(),
			Message: fmt.Sprintf("%s has not %s %s for over %s, with nothing in its way", actor, task, sus.key.Path, spec.FormatDuration(s.limit)),
			Truth:   j.standing(object),
		})
	}
	return true
}

// standing says how a workload truly stands.
func (j *Judge) standing(object api.Object) string {
	switch o := object.(type) {
	case *api.ReplicaSet:
		return fmt.Sprintf("%s has %s and wants %d", o.Key.Path, annotate.Count(j.workloadOf(&o.Meta).active, "active pod"), o.Replicas)
	case *api.Deployment:
		s := j.Summary(o.Key)
		return fmt.Sprintf("%s wants %d of image %s; its revisions ask for %s", o.Key.Path, s.Replicas, o.Spec.Template.Image, formatCounts(s.Revisions))
	}
	return ""
}
