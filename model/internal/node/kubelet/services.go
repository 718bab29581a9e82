package kubelet

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/scenarios/spec"
)

// serviceCache is the kubelet's informer for Services. All that matters of it is that it has
// listed them, and that its requests can fail. So it follows one Service alone.
type serviceCache struct {
	reflector clientgo.Reflector
	synced    bool
}

func (k *Kubelet) watchServices(settled bool) {
	if k.ServiceFeed == nil {
		return
	}
	store, c := k.Client.Store(), &serviceCache{synced: settled}
	k.services = c
	c.reflector.Init(k.ServiceFeed, store.Only(store.Key(spec.Ref{Kind: spec.KindService, Name: "kubernetes"})), c)
	if settled {
		c.reflector.Settle()
	} else {
		c.reflector.Start()
	}
}

// Replace implements [clientgo.Sink].
func (c *serviceCache) Replace([]api.Object) { c.synced = true }

// Apply implements [clientgo.Sink].
func (*serviceCache) Apply(*api.Change) {}

// HasServices stands for serviceHasSynced.
func (k *Kubelet) HasServices() bool { return k.services == nil || k.services.synced }
