package invariant

import (
	"fmt"
	"maps"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/truth"
)

// entitlements counts the pods that each ReplicaSet's controller may create and
// delete. Every change to the spec or to the active pods that it did not make
// entitles it to one change in answer. So does each of its own mistakes, which is
// therefore reported only once.
type entitlements struct {
	*Run
	// Ledgers of workloads that are at rest are absent.
	ledgers map[*truth.Workload]*ledger
	// created and deleted, unless nil, hear of a change that nothing entitled it to.
	created, deleted func(by string, pod truth.Replica)
}

// ledger keeps active + mayCreate - mayDelete equal to the spec's replicas.
type ledger struct{ mayCreate, mayDelete int }

func (e *entitlements) attach(run *Run) {
	e.Run = run
	run.OnWrite(e.written)
	run.OnRest(e.lapse)
}

func (e *entitlements) ledger(w *truth.Workload) *ledger {
	l := e.ledgers[w]
	if l == nil {
		if e.ledgers == nil {
			e.ledgers = map[*truth.Workload]*ledger{}
		}
		l = &ledger{}
		e.ledgers[w] = l
	}
	return l
}

func (e *entitlements) written(w *truth.Write) {
	if rs := api.As[*api.ReplicaSet](w.New); rs != nil && rs.Replicas != api.Replicas(w.Old) {
		l, more := e.ledger(w.Workload), rs.Replicas-api.Replicas(w.Old)
		l.mayCreate, l.mayDelete = l.mayCreate+max(more, 0), l.mayDelete+max(-more, 0)
	}
	was, is := &w.Before, &w.After
	if was.Owner != nil && was.Active && (!is.Active || is.Owner != was.Owner) {
		l := e.ledger(was.Owner)
		e.settle(w, was, w.ByKeeper(was.Owner) && w.BeganDeletion(), &l.mayDelete, &l.mayCreate, e.deleted)
	}
	if is.Owner != nil && is.Active && (!was.Active || is.Owner != was.Owner) {
		l := e.ledger(is.Owner)
		e.settle(w, is, w.ByKeeper(is.Owner) && w.Old == nil, &l.mayCreate, &l.mayDelete, e.created)
	}
}

// settle spends an entitlement on a change of the controller's own, or grants one
// to undo it.
func (e *entitlements) settle(w *truth.Write, pod *truth.Replica, own bool, spend, grant *int, unentitled func(string, truth.Replica)) {
	if own && *spend > 0 {
		*spend--
		return
	}
	*grant++
	if own && unentitled != nil && pod.Owner.Object != nil {
		unentitled(w.By.Name, *pod)
	}
}

// lapse forgets the entitlements that workloads at their goal have not used.
func (e *entitlements) lapse() {
	maps.DeleteFunc(e.ledgers, func(w *truth.Workload, _ *ledger) bool {
		rs := api.As[*api.ReplicaSet](w.Object)
		return rs == nil || rs.Replicas == w.Active()
	})
}

// mistake is a finding about a pod whose owner had so many active pods before.
func mistake(by string, pod truth.Replica, had int) Finding {
	owner := pod.Owner
	return Finding{
		Actor: by, Object: pod.Pod.Key.Path, Related: append(controllerOf(owner.Object), owner.Key.Path),
		Truth: fmt.Sprintf("%s had %s and wanted %d", owner.Key.Path, annotate.Count(had, "active pod"), api.Replicas(owner.Object)),
	}
}
