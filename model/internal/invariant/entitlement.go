package invariant

import (
	"fmt"
	"maps"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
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

// ledger has two accounts, and a change needs both. One that did not know what was
// read would count a spec that never reached the controller. One that knew only that
// would let it go back to a spec that it had left behind.
type ledger struct {
	// stored follows every spec in the store.
	stored account
	// read follows those that the present life's syncs acted on.
	read account
}

// account keeps active + mayCreate - mayDelete equal to replicas.
type account struct{ replicas, mayCreate, mayDelete int }

func (a *account) scale(replicas int) {
	more := replicas - a.replicas
	a.replicas, a.mayCreate, a.mayDelete = replicas, a.mayCreate+max(more, 0), a.mayDelete+max(-more, 0)
}

// enter takes in a pod more (1) or a pod less (-1). It spends an entitlement on a change
// of the controller's own, or else grants one to undo it and reports false.
func (a *account) enter(change int, own bool) (spent bool) {
	spend, grant := &a.mayCreate, &a.mayDelete
	if change < 0 {
		spend, grant = grant, spend
	}
	if own && *spend > 0 {
		*spend--
		return true
	}
	*grant++
	return false
}

func (e *entitlements) attach(run *Run) {
	e.Run = run
	run.OnWrite(e.written)
}

// ledger finds or opens that of a workload, which had so many replicas and active pods
// before the present write.
func (e *entitlements) ledger(w *truth.Workload, replicas, active int) *ledger {
	l := e.ledgers[w]
	if l == nil {
		if e.ledgers == nil {
			e.ledgers = map[*truth.Workload]*ledger{}
			e.OnRest(e.lapse)
			e.OnFreshStart(e.started)
		}
		l = &ledger{stored: account{replicas: replicas}, read: account{replicas: active}}
		e.ledgers[w] = l
	}
	return l
}

func (e *entitlements) written(w *truth.Write) {
	if rs := api.As[*api.ReplicaSet](w.New); rs != nil && rs.Replicas != api.Replicas(w.Old) {
		e.ledger(w.Workload, api.Replicas(w.Old), w.Workload.Active()).stored.scale(rs.Replicas)
	}
	was, is := &w.Before, &w.After
	if was.Owner != nil && was.Active && (!is.Active || is.Owner != was.Owner) {
		e.settle(w, was, -1, w.ByKeeper(was.Owner) && w.BeganDeletion(), e.deleted)
	}
	if is.Owner != nil && is.Active && (!was.Active || is.Owner != was.Owner) {
		e.settle(w, is, 1, w.ByKeeper(is.Owner) && w.Old == nil, e.created)
	}
}

// settle enters a pod more or less in both accounts. A change towards the true goal does
// no harm, whatever the controller had read.
func (e *entitlements) settle(w *truth.Write, pod *truth.Replica, change int, own bool, unentitled func(string, truth.Replica)) {
	owner := pod.Owner
	if truth.Keeper(owner.Key.Kind) != spec.ReplicaSetController {
		return
	}
	had, wanted := owner.Active()-change, api.Replicas(owner.Object)
	l := e.ledger(owner, wanted, had)
	if basis := api.As[*api.ReplicaSet](w.By.Basis); own && basis != nil && basis.UID == pod.Pod.Controller().UID {
		l.read.scale(basis.Replicas)
	}
	byStored, byRead, needed := l.stored.enter(change, own), l.read.enter(change, own), (wanted-had)*change > 0
	if entitled := byStored && (byRead || needed); own && !entitled && unentitled != nil && owner.Object != nil {
		unentitled(w.By.Name, *pod)
	}
}

// started forgets what a new life cannot answer: it sees only where things have got to.
func (e *entitlements) started(process string) {
	for w, l := range e.ledgers { //maporder:ok each is changed by itself
		if truth.Keeper(w.Key.Kind) == process {
			l.read = account{replicas: w.Active()}
		}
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
