package lockstep

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/spec"
)

const (
	firstImage = "v1"
	// badImage never becomes ready.
	badImage = "bad"
	// untilSettled is more moves than any rollout needs.
	untilSettled = math.MaxInt
)

// rollout is a Deployment, fully available at revision 1, and what is done to it.
type rollout struct {
	Name       string
	Deployment deployment
	Actions    []action
}

// deployment is the part of a Deployment's spec that shapes a rollout.
type deployment struct {
	Replicas                 int
	Strategy                 spec.Strategy
	MaxSurge, MaxUnavailable intstr.IntOrString
	MinReadySeconds          int
	HistoryLimit             int
	Paused                   bool
	Image                    string
}

type verb string

const (
	setImage  verb = "image"
	setScale  verb = "scale"
	setPaused verb = "paused"
	undo      verb = "undo"
)

type action struct {
	Verb     verb
	Image    string
	Replicas int
	Paused   bool
	// Moves is the most moves that the kubelets make before the next action.
	Moves int
}

// UnmarshalJSON reads a recording's [verb, argument].
func (a *action) UnmarshalJSON(data []byte) error {
	var argument json.RawMessage
	if err := json.Unmarshal(data, &[2]any{&a.Verb, &argument}); err != nil {
		return err
	}
	a.Moves = untilSettled
	switch a.Verb {
	case setImage:
		return json.Unmarshal(argument, &a.Image)
	case setScale:
		return json.Unmarshal(argument, &a.Replicas)
	case setPaused:
		return json.Unmarshal(argument, &a.Paused)
	case undo:
		return nil
	}
	return fmt.Errorf("unknown action %q", a.Verb)
}

// outcome is what two control planes must agree on.
type outcome struct {
	// Writes has [revision, replicas] for each ReplicaSet created or resized.
	Writes [][2]int
	// MinReady is the fewest ready pods at any time, terminating ones left out.
	MinReady int
	Final    []replicaSet
}

type replicaSet struct {
	Revision        int
	Image           string
	Replicas, Ready int
}

type pod struct {
	image              string
	ready, terminating bool
}

// ledger follows the ReplicaSets and pods of one Deployment, by name.
type ledger struct {
	outcome
	sets map[string]replicaSet
	pods map[string]pod
}

func newLedger() *ledger { return &ledger{sets: map[string]replicaSet{}, pods: map[string]pod{}} }

func (l *ledger) setChanged(name string, rs replicaSet, gone bool) {
	was, known := l.sets[name]
	if gone {
		delete(l.sets, name)
		return
	}
	if l.sets[name] = rs; !known || was.Replicas != rs.Replicas {
		l.Writes = append(l.Writes, [2]int{rs.Revision, rs.Replicas})
	}
}

func (l *ledger) podChanged(name string, p pod, gone bool) {
	if l.pods[name] = p; gone {
		delete(l.pods, name)
	}
	l.MinReady = min(l.MinReady, len(l.podsThat(pod.serves)))
}

func (p pod) serves() bool { return p.ready && !p.terminating }

func (l *ledger) podsThat(match func(pod) bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l.pods)), func(name string) bool { return !match(l.pods[name]) })
}

func (l *ledger) byRevision() []replicaSet {
	return slices.SortedFunc(maps.Values(l.sets), func(a, b replicaSet) int { return cmp.Compare(a.Revision, b.Revision) })
}

// controlPlane is the modelled one or a real one. It keeps a ledger up to date,
// and each method returns once the controllers are quiet.
type controlPlane interface {
	// apply creates the Deployment, or replaces its spec.
	apply(deployment)
	makeReady(pod string)
	remove(pods []string)
	// rest makes doubly sure that the controllers are quiet.
	rest()
}

// play runs a rollout in lockstep. l is the ledger that cp keeps.
func (r rollout) play(cp controlPlane, l *ledger) outcome {
	d := r.Deployment
	cp.apply(d)
	l.standInForKubelets(cp, untilSettled)
	l.outcome = outcome{MinReady: d.Replicas}
	for _, a := range r.Actions {
		cp.rest()
		d = a.applyTo(d, l.byRevision())
		cp.apply(d)
		l.standInForKubelets(cp, a.Moves)
	}
	cp.rest()
	l.Final = l.byRevision()
	return l.outcome
}

// applyTo does what kubectl would, which refuses to undo a paused Deployment.
func (a action) applyTo(d deployment, history []replicaSet) deployment {
	switch a.Verb {
	case setImage:
		d.Image = a.Image
	case setScale:
		d.Replicas = a.Replicas
	case setPaused:
		d.Paused = a.Paused
	case undo:
		if !d.Paused && len(history) > 1 {
			d.Image = history[len(history)-2].Image
		}
	}
	return d
}

func (l *ledger) standInForKubelets(cp controlPlane, moves int) {
	for moves > 0 && l.move(cp) {
		moves--
	}
}

// move finishes all pending deletions or, if there are none, makes one pod of
// the earliest revision ready. It reports whether there was anything to do.
func (l *ledger) move(cp controlPlane) bool {
	if going := l.podsThat(func(p pod) bool { return p.terminating }); len(going) > 0 {
		cp.remove(going)
		return true
	}
	for _, rs := range l.byRevision() {
		waiting := l.podsThat(func(p pod) bool { return p.image == rs.Image && !p.ready })
		if rs.Image != badImage && len(waiting) > 0 {
			cp.makeReady(waiting[0])
			return true
		}
	}
	return false
}
