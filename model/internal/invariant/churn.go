package invariant

import (
	"fmt"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/truth"
)

// An owner may replace churnLimit failed pods within churnWindow.
const (
	churnLimit  = 20
	churnWindow = time.Minute
)

// churn is no-churn. An owner may be of any kind, and is reported once.
type churn struct {
	*Run
	// owners has those that have had a pod fail.
	owners map[api.UID]*turnover
}

type turnover struct {
	// unreplaced counts the failures that no creation has answered, and last is the latest of all.
	unreplaced int
	last       *api.Pod
	// replaced has the times of the creations that answered one, within the window.
	replaced []time.Duration
	reported bool
}

func (c *churn) Attach(run *Run) {
	c.Run, c.owners = run, map[api.UID]*turnover{}
	run.OnWrite(c.written)
}

func (c *churn) written(w *truth.Write) {
	pod := w.After.Pod
	if pod == nil || pod.Controller().Key == nil || pod.Mirrors != 0 {
		return
	}
	owner := pod.Controller()
	t := c.owners[owner.UID]
	switch {
	case w.Before.Active && pod.Status.Phase == api.Failed:
		if t == nil {
			t = &turnover{}
			c.owners[owner.UID] = t
		}
		t.unreplaced, t.last = t.unreplaced+1, pod
	case w.Old == nil && t != nil && t.unreplaced > 0 && !t.reported:
		t.unreplaced--
		t.replaced = append(slices.DeleteFunc(t.replaced, func(at time.Duration) bool { return w.At-at > churnWindow }), w.At)
		if len(t.replaced) > churnLimit {
			c.report(w.By.Name, owner.Key, t)
		}
	}
}

func (c *churn) report(actor string, owner *api.Key, t *turnover) {
	t.reported = true
	how := fmt.Sprintf("the latest to fail was %s, on %s", t.last.Key.Path, t.last.Node)
	if reason := t.last.Status.Reason; reason != "" {
		how += ", with the reason " + string(reason)
	}
	c.Report(Finding{
		Actor: actor, Object: owner.Path, Related: []string{t.last.Key.Path}, Class: "replaces failed pods without end", Truth: how,
		Message: fmt.Sprintf("%s has replaced %d failed pods of %s within a minute", actor, len(t.replaced), owner.Path),
	})
}
