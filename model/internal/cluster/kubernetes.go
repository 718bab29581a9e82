package cluster

import (
	"context"
	"fmt"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/node/kubelet"
	"example.com/simrun/model/internal/process"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
)

// Kubernetes is an Extension that brings kubelets and a control plane of its own,
// in place of the models. Their start cannot be built, so they run up to it.
type Kubernetes interface {
	Extension
	// Controllers lists the processes of the control plane. It is called after Attach.
	Controllers() []*controller.Definition
	// Kubelet prepares a node, and returns what starts each life of its kubelet.
	Kubelet(*kubelet.Machine, *process.Process) func() Kubelet
	// WarmUp lets the components run while the kernel's clock stands at 0s, until
	// settled reports true. It fails if that takes too long.
	WarmUp(ctx context.Context, settled func() bool) error
}

// Kubelet is one life of a node's kubelet.
type Kubelet interface {
	// Idle reports whether it has read, consumed and acted on everything.
	Idle() bool
}

// warmUp brings real components to where populate puts the models. Nothing takes
// the kernel any time meanwhile, and nothing is reported.
func (c *cluster) warmUp(ctx context.Context) error {
	latencies := c.config.Latencies
	c.config.Latencies, c.config.WarmingUp = timing.Latencies{}, true
	c.kernel.Mute(true)
	err := c.createAll(ctx)
	c.kernel.Mute(false)
	c.config.Latencies, c.config.WarmingUp = latencies, false

	c.store.Backdate()
	c.truth.Restart()
	c.judge.Rest()
	if c.painter != nil {
		c.painter.keepLatest()
	}
	for _, f := range c.early {
		c.report(f)
	}
	if len(c.early) > 0 {
		return nil // a crash is the verdict, whatever it kept from settling
	}
	return err
}

func (c *cluster) createAll(ctx context.Context) error {
	c.store.AddAdmission(&placement{cluster: c, placed: map[*api.Key]int{}})
	s := &settler{cluster: c}
	for _, declared := range c.scenario.Nodes {
		_, object := c.addNode(declared)
		s.Seed(object)
	}
	var bound, rest []spec.Object
	for _, declared := range c.scenario.Objects {
		switch {
		case isStatic(declared):
			s.writeStatic(api.As[*api.Pod](c.store.Build(declared)), declared.(spec.Pod).Source)
		case isBoundPod(declared):
			bound = append(bound, declared)
		default:
			rest = append(rest, declared)
		}
	}
	for p := range c.Candidates("*") {
		p.Start(false)
	}
	// Pods with a node of their own go first, so that the rest fit around them.
	for _, round := range append([][]spec.Object{bound}, stagesOf(rest)...) {
		for _, declared := range round {
			if err := c.apply(declared); err != nil {
				return fmt.Errorf("%s was refused: %w", declared.Ref(), err)
			}
		}
		if err := c.kubernetes.WarmUp(ctx, c.warm); err != nil {
			return err
		}
	}
	return nil
}

// stagesOf lists what to apply, round by round, to bring objects to their declared
// state: a Deployment goes through its past revisions, and is paused last.
func stagesOf(objects []spec.Object) (rounds [][]spec.Object) {
	for _, object := range objects {
		stages := []spec.Object{object}
		if d, ok := object.(spec.Deployment); ok {
			stages = revisionsOf(d)
		}
		for i, stage := range stages {
			if i == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[i] = append(rounds[i], stage)
		}
	}
	return rounds
}

func revisionsOf(d spec.Deployment) (stages []spec.Object) {
	running := d
	running.Paused = false
	for _, template := range d.History {
		past := running
		past.Template, past.Replicas = template, 0
		stages = append(stages, past)
	}
	stages = append(stages, running)
	if d.Paused {
		stages = append(stages, d)
	}
	return stages
}

// warm reports whether everything is as it would be in a cluster that had long been left alone.
func (c *cluster) warm() bool {
	return len(c.early) > 0 || (c.idle() && (c.startExcused || c.judge.Converged()) && !slices.ContainsFunc(c.store.Topic(spec.KindPod).Keys(), c.onItsWay))
}

// onItsWay reports whether a kubelet has yet to report a pod as ready.
func (c *cluster) onItsWay(key *api.Key) bool {
	pod := api.As[*api.Pod](c.store.Get(key))
	if pod == nil || !pod.Active() || pod.Status.Ready() {
		return false
	}
	n := c.truth.Node(pod.Node)
	return n != nil && n.HearsAPI
}

// placement is an admission plugin that binds the first pods of a workload where
// the scenario says.
type placement struct {
	*cluster
	placed map[*api.Key]int
}

func (p *placement) Admit(_ api.Author, old, object api.Object) error {
	pod := api.As[*api.Pod](object)
	if !p.config.WarmingUp || old != nil || pod == nil || pod.Node != "" {
		return nil
	}
	for w := p.truth.Owner(pod); w != nil; w = w.Parent {
		i := slices.IndexFunc(p.scenario.Objects, func(o spec.Object) bool { return o.Ref() == w.Key.Ref })
		if i < 0 {
			continue
		}
		if nodes := api.DeclaredWorkload(p.scenario.Objects[i]).Placement; p.placed[w.Key] < len(nodes) {
			pod.Node = nodes[p.placed[w.Key]]
			p.placed[w.Key]++
		}
	}
	return nil
}
