// Package statefulset models the StatefulSet controller, without its volume claims.
package statefulset

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/controller/history"
	"example.com/simrun/scenarios/spec"
)

const workers = 5

// Definition describes the controller.
var Definition = &controller.Definition{
	Name:   spec.StatefulSetController,
	Keeps:  []spec.Kind{spec.KindStatefulSet},
	Makes:  []spec.Kind{spec.KindPod, spec.KindControllerRevision},
	Settle: settle,
	Install: func(host *controller.Host) controller.Starter {
		return func(settled bool) controller.Controller { return start(host, settled) }
	},
}

// statefulSetController stands for StatefulSetController. It has no expectations: a pod's
// name keeps it from being made twice. This file has its handlers.
type statefulSetController struct {
	controller.Loop
	sets      *clientgo.Informer
	pods      controller.OwnerIndex[*api.Pod]
	revisions history.Index
}

func start(host *controller.Host, settled bool) *statefulSetController {
	c := &statefulSetController{}
	c.Init(host, workers, 0, func(w *controller.Worker) controller.Syncer { return &syncer{statefulSetController: c, worker: w} })
	c.sets = c.Watch(spec.KindStatefulSet, c.Enqueue)
	c.Watch(spec.KindControllerRevision, c.revisions.Update)
	pods := c.Watch(spec.KindPod, c.podChanged)
	c.Watch(api.KindClaims, func(*clientgo.Notification) {})
	c.AwaitOwnWrites(pods, c.sets)
	c.Run(settled, host.Config.CacheSync)
	return c
}

// podChanged stands for addPod, updatePod and deletePod.
func (c *statefulSetController) podChanged(n *clientgo.Notification) {
	c.pods.Update(n)
	set := api.As[*api.StatefulSet](controller.Route(c.sets, n, c.Queue.Add))
	if set == nil || set.Spec.MinReady == 0 || !controller.TurnedReady(n) {
		return
	}
	if c.Config.LateAvailability == spec.LateNone {
		c.Queue.AddAfter(set.Key, set.Spec.MinReady)
	} else {
		c.Queue.AddAfter(set.Key, set.Spec.MinReady+time.Second)
	}
}
