package invariant

import (
	"testing"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// A pod that is lost and replaced over and over gets somewhere only the first time.
func TestChurnIsNoProgress(t *testing.T) {
	w := newWorld(t)
	rs, pods := w.replicaSet("v1", 1, nil)
	w.wait(time.Second)
	progress, pod := w.Progress(), pods[0]
	for round := range 4 {
		w.remove(user, pod)
		w.kill(pod)
		w.must(w.Store.Delete(user, pod.Key, api.Force(0)))
		advanced := progress.Advanced()
		pod = w.pod("n", rs)
		w.create(w.reading(rs), pod)
		w.runtime.Start(pod, &pod.Template.Containers[0], spec.SourceAPI)
		advanced = progress.Advanced() || advanced
		if awaited := progress.Awaited(); awaited != "" {
			t.Errorf("round %d waits, since %s", round, awaited)
		}
		w.wait(time.Minute)
		advanced = progress.Advanced() || advanced
		if advanced != (round == 0) {
			t.Errorf("round %d advanced: %t", round, advanced)
		}
	}
}

// Each of these is the only thing that changes between two measurements.
func TestOnlyTheGoingOfWhatWasThereIsProgress(t *testing.T) {
	w := newWorld(t)
	old := w.running(nil)
	w.remove(user, old)
	w.wait(time.Second)
	progress := w.Progress()
	w.wait(time.Second)
	want := func(what string, advanced bool) {
		t.Helper()
		if progress.Advanced() != advanced {
			t.Errorf("%s: want advanced to be %t", what, advanced)
		}
	}
	want("nothing", false)
	w.kill(old)
	w.wait(time.Minute)
	want("an old container ends", true)
	w.must(w.Store.Delete(user, old.Key, api.Force(0)))
	want("an old pod goes", true)
	late := w.pod("n", nil)
	w.create(user, late)
	want("a pod comes", false)
	w.must(w.Store.Delete(user, late.Key, api.Force(0)))
	want("that pod goes", false)
}
