package invariant

import (
	"fmt"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// lostTraffic is no-lost-traffic.
type lostTraffic struct {
	*Run
	// proxy draws how long traffic takes to follow each change.
	proxy sim.Thread
	// routes has, by pod name, the ready endpoints that are or lately were listed. It is nil
	// until it is first needed.
	routes map[*api.Key][]*route
}

// route is the way from one Service to one pod.
type route struct {
	service *api.Key
	pod     api.UID
	// listed counts the slices that have it. While none does, traffic takes it up to until.
	listed int
	// dropped is when the last of them ceased to.
	dropped, until time.Duration
}

func (c *lostTraffic) Attach(run *Run) {
	c.Run, c.proxy = run, run.Kernel.Process("proxy").Thread()
	run.OnWrite(c.written)
	run.OnInstance(c.instanceChanged)
}

// index takes in the slices of the start. change, unless nil, is the write that is being told.
func (c *lostTraffic) index(change *api.Change) {
	if c.routes != nil {
		return
	}
	c.routes = map[*api.Key][]*route{}
	for slice := range truth.All[*api.EndpointSlice](c.State, api.KindEndpointSlice) {
		if change == nil || slice.Key != change.Key {
			c.list(slice)
		}
	}
	if change != nil {
		c.list(api.As[*api.EndpointSlice](change.Old))
	}
}

// readyOf lists the endpoints of a slice, which may be nil, that send traffic to a pod.
func readyOf(slice *api.EndpointSlice) []api.Endpoint {
	if slice == nil || slice.Service == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(slice.Endpoints), func(e api.Endpoint) bool { return !e.Ready || e.Pod == nil })
}

func (c *lostTraffic) route(service *api.Key, e api.Endpoint) *route {
	for _, r := range c.routes[e.Pod] {
		if r.service == service && r.pod == e.UID {
			return r
		}
	}
	r, now := &route{service: service, pod: e.UID}, c.Kernel.Elapsed()
	live := slices.DeleteFunc(c.routes[e.Pod], func(old *route) bool { return old.listed == 0 && old.until <= now })
	c.routes[e.Pod] = append(live, r)
	return r
}

// list counts a slice in, and returns the endpoints that no other had.
func (c *lostTraffic) list(slice *api.EndpointSlice) (added []api.Endpoint) {
	for _, e := range readyOf(slice) {
		r := c.route(slice.Service, e)
		r.listed++
		if r.listed == 1 {
			added = append(added, e)
		}
	}
	return added
}

func (c *lostTraffic) written(w *truth.Write) {
	if w.Service == nil {
		return
	}
	c.index(w.Change)
	old, slice := api.As[*api.EndpointSlice](w.Old), api.As[*api.EndpointSlice](w.New)
	added, until := c.list(slice), w.At+min(c.proxy.Draw(c.Config.Proxy), sim.Never-w.At)
	for _, e := range readyOf(old) {
		r := c.route(old.Service, e)
		r.listed, r.dropped, r.until = r.listed-1, w.At, until
	}
	service := c.served(w.Service)
	if service == nil {
		return
	}
	for _, e := range added {
		if !service.PublishNotReadyAddresses && !c.runs(e.Pod, e.UID) {
			c.reportStopped(service, e.Pod, "it was listed as ready after it had stopped")
		}
	}
	if old != nil && old.ReadyCount() > 0 && c.Store.Owner(sliceOwner(old, service)) != nil && c.Brief(w.Service).Endpoints == 0 {
		f := Finding{
			Actor: w.By.Name, Object: service.Key.Path, Class: "has no ready endpoint",
			Message: service.Key.Path + " has lost its last ready endpoint",
		}
		for _, e := range readyOf(old) {
			f.Related = append(f.Related, e.Pod.Path)
		}
		c.Report(f)
	}
}

// sliceOwner names the Service that a slice was made for, which may be a namesake of the present one.
func sliceOwner(slice *api.EndpointSlice, present *api.Service) api.Owner {
	if owner := slice.Controller(); owner.Key != nil {
		return owner
	}
	return api.Owner{Key: present.Key, UID: present.UID}
}

// served is the Service of that name, or nil if it is gone or going.
func (c *lostTraffic) served(key *api.Key) *api.Service {
	service := api.As[*api.Service](c.Store.Get(key))
	if service == nil || service.Deleting() {
		return nil
	}
	return service
}

// runs reports whether anything is behind an endpoint.
func (c *lostTraffic) runs(pod *api.Key, uid api.UID) bool {
	return slices.ContainsFunc(c.Behind(pod, uid), func(i *truth.Instance) bool { return i.Started })
}

func (c *lostTraffic) instanceChanged(i *truth.Instance) {
	if !i.Gone || !i.Started {
		return
	}
	c.index(nil)
	now, pod := c.Kernel.Elapsed(), c.Published(i.Pod.Key)
	for _, r := range c.routes[pod] {
		service := c.served(r.service)
		switch {
		case service == nil || service.PublishNotReadyAddresses || (pod == i.Pod.Key && r.pod != i.Pod.UID) || c.runs(pod, r.pod):
		case r.listed > 0:
			c.reportStopped(service, i.Pod.Key, "its endpoint was still listed as ready")
		case now < r.until:
			c.reportStopped(service, i.Pod.Key, fmt.Sprintf("its endpoint was withdrawn %s before, and traffic took %s to follow",
				spec.FormatDuration((now-r.dropped).Round(time.Millisecond)), spec.FormatDuration((r.until-r.dropped).Round(time.Millisecond))))
		}
	}
}

func (c *lostTraffic) reportStopped(service *api.Service, pod *api.Key, how string) {
	c.Report(Finding{
		Actor: spec.EndpointSliceController, Object: service.Key.Path, Related: []string{pod.Path}, Class: "sends traffic to a stopped pod",
		Message: fmt.Sprintf("%s sends traffic to %s, which has stopped", service.Key.Path, pod.Path), Truth: how,
	})
}
