package ctrlruntime

import (
	"context"
	"fmt"
	"runtime"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// OutsideCall is a call of a system other than Kubernetes, and the event in which it took effect.
type OutsideCall struct {
	*Write
	Event sim.EventID
}

// outsideEvents has the event of each verb that changes something.
var outsideEvents = map[spec.RequestVerb]spec.Event{
	spec.RequestCreate: spec.APICreated, spec.RequestUpdate: spec.APIUpdated, spec.RequestPatch: spec.APIUpdated, spec.RequestDelete: spec.APIDeleted,
}

// CallOutside sends serve over the network of the process that ctx comes from, and has it
// run on the kernel's goroutine. With any other context it just calls serve.
func CallOutside(ctx context.Context, verb spec.RequestVerb, resource spec.Resource, serve func() error) error {
	l, hosted := ctx.Value(lifeKey{}).(*life)
	if !hosted || l.inWebhook(ctx) {
		return serve()
	}
	c := &outsideCall{tracer: tracer{process: l.Process, request: &rest.Request{Verb: verb, Resource: resource}, reconcile: l.reconcileOf(ctx)}, serve: serve}
	task := c.reconcile.asTask()
	if l.Main != nil {
		task = &guest.Task{ID: l.Name(), Thread: l.workers, Killed: runtime.Goexit}
	}
	site := l.RecordedSite()
	var result error
	err := l.guest.Park(context.Background(), guest.Gate{Task: task, Detail: fmt.Sprint(verb, " ", resource)}, func(release func()) {
		c.Sent(site)
		request := api.Request{Verb: verb, Resource: resource, Object: string(resource), Backend: c}
		l.host.Client.Call(l.guest.ThreadOf(task), request, func(_ api.Object, err error) {
			if err != nil {
				l.Locate(l.Kernel.Cause(), site)
				c.Failed(l.Kernel.Cause())
				result = fmt.Errorf("%s %s: %w", verb, resource, err)
			} else {
				result = c.answer
			}
			release()
		})
	})
	if err != nil {
		return err
	}
	return result
}

// outsideCall implements [api.Backend].
type outsideCall struct {
	tracer
	serve func() error
	// answer is what serve returned.
	answer error
}

func (c *outsideCall) Serve(by api.Author, r *api.Request) (api.Object, error) {
	p := c.process
	c.answer = p.atOnce(c.serve)
	if c.answer != nil || c.write == nil {
		return nil, nil
	}
	text := guest.WithSite(fmt.Sprintf("has an outside system %s %s", r.Verb, r.Resource), c.write.Site)
	id := sim.EmitAs(p.Kernel, by.Name, sim.Kind(outsideEvents[r.Verb]), r.Object, sim.Text(text))
	p.Calls, p.wrote = append(p.Calls, OutsideCall{c.write, id}), true
	if c.reconcile != nil {
		c.reconcile.last = fmt.Sprint(r.Verb, " of ", r.Resource)
		c.reconcile.reach(id)
	}
	return nil, nil
}
