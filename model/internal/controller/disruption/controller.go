// Package disruption models the disruption controller, which keeps the status of
// PodDisruptionBudgets.
package disruption

import (
	"errors"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

const workers = 1

// Definition describes the controller.
var Definition = &controller.Definition{
	Name:   spec.DisruptionController,
	Keeps:  []spec.Kind{spec.KindPodDisruptionBudget},
	Settle: func(s controller.Settler, object api.Object, _ spec.Object) { s.Seed(object) },
	Finish: settle,
	Install: func(host *controller.Host) controller.Starter {
		return func(settled bool) controller.Controller { return start(host, settled) }
	},
}

// settle gives each budget the status that the pods of the start call for.
func settle(s controller.Settler) {
	store := s.Host().Store()
	budgets := store.Topic(spec.KindPodDisruptionBudget).List().Items
	if len(budgets) == 0 {
		return
	}
	pods := controller.IndexStored(store.Topic(spec.KindPod))
	owners := ownerReader{cached: store.Get, live: func(key *api.Key) (api.Object, error) { return store.Get(key), nil }}
	for _, object := range budgets {
		budget := api.As[*api.Budget](object)
		budget.Status, _ = statusOf(budget, pods.Select(budget.Key.Namespace, budget.Spec.Selector), owners, 0)
		s.Amended(budget)
	}
}

// keeper stands for DisruptionController.
type keeper struct {
	controller.Loop
	budgets *clientgo.Informer
	owners  map[spec.Kind]*clientgo.Informer
	pods    controller.LabelIndex
}

// start always waits for its caches, since the controller came later than that fix.
func start(host *controller.Host, settled bool) *keeper {
	k := &keeper{owners: map[spec.Kind]*clientgo.Informer{}}
	k.Init(host, workers, 0, func(w *controller.Worker) controller.Syncer { return &syncer{keeper: k, Worker: w} })
	k.budgets = k.Watch(spec.KindPodDisruptionBudget, k.Enqueue)
	k.Watch(spec.KindPod, k.podChanged)
	for _, kind := range scalable {
		// As upstream, a change of scale alone wakes no budget.
		k.owners[kind] = k.Watch(kind, func(*clientgo.Notification) {})
	}
	k.Run(settled, spec.CacheSyncWait)
	return k
}

// podChanged wakes one budget, which getPdbForPod picks by the pod's latest labels.
func (k *keeper) podChanged(n *clientgo.Notification) {
	pod := api.As[*api.Pod](n.New)
	k.pods.Put(n.Key, pod)
	if pod == nil {
		pod = api.As[*api.Pod](n.Old)
	}
	if n.Settled || pod == nil {
		return
	}
	for _, object := range k.budgets.Values() {
		if budget := api.As[*api.Budget](object); budget != nil && budget.Covers(pod) {
			k.Queue.Add(budget.Key)
			return
		}
	}
}

func (k *keeper) cachedOwner(key *api.Key) api.Object {
	if cache := k.owners[key.Kind]; cache != nil {
		return cache.Get(key)
	}
	return nil
}

type syncer struct {
	*controller.Worker
	keeper *keeper
	budget *api.Budget
	pods   []*api.Pod
}

// Read implements [controller.Syncer].
func (s *syncer) Read(key *api.Key) controller.Next {
	s.budget = api.As[*api.Budget](s.keeper.budgets.Get(key))
	if s.budget == nil {
		return controller.Done
	}
	s.pods = s.keeper.pods.Select(key.Namespace, s.budget.Spec.Selector)
	return controller.AtOnce
}

// Act stands for sync and trySync.
func (s *syncer) Act(key *api.Key) error {
	now := s.Thread.Kernel().Elapsed()
	status, err := statusOf(s.budget, s.pods, ownerReader{s.keeper.cachedOwner, s.getOwner}, now)
	if err != nil {
		return s.failSafe()
	}
	err = s.write(status)
	switch {
	case errors.Is(err, api.ErrConflict):
		return err
	case err != nil:
		return s.failSafe()
	}
	for _, pod := range status.Disrupted {
		s.keeper.Queue.AddAfter(key, pod.At+deletionTimeout-now+time.Millisecond)
	}
	return nil
}

func (s *syncer) getOwner(key *api.Key) (api.Object, error) {
	owner, err := s.Call(api.Get(key))
	if errors.Is(err, api.ErrNotFound) {
		return nil, nil
	}
	return owner, err
}

func (s *syncer) write(status api.BudgetStatus) error {
	if status.Equal(&s.budget.Status) {
		return nil
	}
	updated := api.Copy(s.budget)
	updated.Status = status
	_, err := s.Call(api.Update(updated))
	return err
}

// failSafe allows no disruption until a sync succeeds.
func (s *syncer) failSafe() error {
	status := s.budget.Status
	status.DisruptionsAllowed, status.SyncFailed = 0, true
	return s.write(status)
}
