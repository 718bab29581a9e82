package shim

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
)

// requestTimeout is the default of runtimeRequestTimeout, which the kubelet's gRPC client applies.
const requestTimeout = 2 * time.Minute

var (
	errSandboxStopped = errors.New("the sandbox has been stopped")
	errExitedEarly    = errors.New("the container exited while it was starting")
)

// CreateContainer implements the CRI.
func (c *Client) CreateContainer(ctx context.Context, sandboxID string, config *runtimeapi.ContainerConfig, _ *runtimeapi.PodSandboxConfig) (string, error) {
	s, made := c.shim, &container{config: config}
	err := write(ctx, c, func() error {
		b := s.sandbox(sandboxID)
		if b == nil {
			return notFound(sandboxID)
		}
		from := c.creating[b.uid()]
		if b.group == nil {
			b.group = s.machine.Runtime.NewSandbox(s.versions.Of(from.pod).Source, specsOf(from.pod, podutil.InitContainers|podutil.Containers))
		}
		specs := specsOf(from.pod, podutil.AllContainers)
		spec := specs[slices.IndexFunc(specs, func(spec api.Container) bool { return spec.Name == from.container.Name })]
		made.Member = cri.Member{
			Pod: s.versions.Having(from.pod, spec), Spec: spec, Changed: func() { s.memberChanged(made) },
		}
		made.Lifetime, made.Outcome = s.lifetime(made.Pod, &spec)
		made.id, made.sandbox, made.from, made.created = s.newID("container"), b, from.pod, time.Now()
		made.definition = from.container
		// A probe's initial delay is the kubelet's to wait out.
		if !s.machine.Config.WarmingUp && !anyProbed(from.pod) {
			made.ReadyDelay = made.Pod.Template.ReadyDelay
		}
		s.containers = append(s.containers, made)
		return nil
	})
	return made.id, err
}

// StartContainer implements the CRI. It takes as long as the image takes to start.
func (c *Client) StartContainer(ctx context.Context, id string) error {
	return await(ctx, c, func(reply func(error)) {
		target := c.shim.container(id)
		switch {
		case target == nil:
			reply(notFound(id))
		case target.sandbox.stopped:
			reply(errSandboxStopped)
		default:
			c.start(target, reply)
		}
	})
}

func (c *Client) start(target *container, reply func(error)) {
	k := c.life.Kernel
	k.Because(c.kubelet.Cause(target.sandbox.uid()))
	timeout := c.shim.daemon.At(k.Elapsed()+requestTimeout, func() {
		target.assumeStarted()
		reply(context.DeadlineExceeded)
	})
	target.launched = true
	target.waiters = append(target.waiters, func() {
		timeout.Stop()
		if target.Started {
			reply(nil)
		} else {
			reply(errExitedEarly)
		}
	})
	target.sandbox.group.Start(&target.Member)
}

// StopContainer implements the CRI. As with containerd, the call itself sends SIGKILL
// when its time is up, so one whose caller has died or given up sends none.
func (c *Client) StopContainer(ctx context.Context, id string, seconds int64) error {
	return await(ctx, c, func(reply func(error)) {
		target := c.shim.container(id)
		if target == nil || !target.live() {
			reply(nil)
			return
		}
		why := c.why(target.sandbox, id)
		target.StopWithin(time.Duration(seconds)*time.Second, why)
		kill := c.shim.daemon.At(c.life.Kernel.Elapsed()+time.Duration(seconds)*time.Second, func() {
			if c.life.Alive() && ctx.Err() == nil {
				target.Kill(why)
			}
		})
		target.waiters = append(target.waiters, func() {
			kill.Stop()
			reply(nil)
		})
	})
}

// RemoveContainer implements the CRI.
func (c *Client) RemoveContainer(ctx context.Context, id string) error {
	return write(ctx, c, func() error {
		s, target := c.shim, c.shim.container(id)
		if target != nil && target.live() {
			target.Kill(c.why(target.sandbox, id))
		}
		s.containers = slices.DeleteFunc(s.containers, func(other *container) bool { return other == target })
		return nil
	})
}

// UpdateContainerResources implements the CRI.
func (c *Client) UpdateContainerResources(ctx context.Context, id string, resources *runtimeapi.ContainerResources) error {
	return write(ctx, c, func() error {
		target := c.shim.container(id)
		if target == nil {
			return notFound(id)
		}
		target.config.Linux.Resources = resources.Linux
		return nil
	})
}

// ListContainers implements the CRI.
func (c *Client) ListContainers(ctx context.Context, filter *runtimeapi.ContainerFilter) ([]*runtimeapi.Container, error) {
	return read(ctx, c, func() (list []*runtimeapi.Container, _ error) {
		for _, t := range c.shim.containers {
			named := filter.GetId() == "" || filter.GetId() == t.id
			inSandbox := filter.GetPodSandboxId() == "" || filter.GetPodSandboxId() == t.sandbox.id
			inState := filter.GetState() == nil || filter.GetState().State == t.state()
			if named && inSandbox && inState && selects(filter.GetLabelSelector(), t.config.Labels) {
				list = append(list, &runtimeapi.Container{
					Id: t.id, PodSandboxId: t.sandbox.id, Metadata: t.config.Metadata, State: t.state(), CreatedAt: nanoseconds(t.created),
					Image: t.config.Image, ImageRef: t.config.Image.Image, Labels: t.config.Labels, Annotations: t.config.Annotations,
				})
			}
		}
		return list, nil
	})
}

// ContainerStatus implements the CRI.
func (c *Client) ContainerStatus(ctx context.Context, id string, _ bool) (*runtimeapi.ContainerStatusResponse, error) {
	return read(ctx, c, func() (*runtimeapi.ContainerStatusResponse, error) {
		t := c.shim.container(id)
		if t == nil {
			return nil, notFound(id)
		}
		return &runtimeapi.ContainerStatusResponse{Status: &runtimeapi.ContainerStatus{
			Id: id, Metadata: t.config.Metadata, State: t.state(), ExitCode: t.ExitCode, Reason: t.reason(),
			CreatedAt: nanoseconds(t.created), StartedAt: nanoseconds(t.started), FinishedAt: nanoseconds(t.finished),
			Image: &runtimeapi.ImageSpec{Image: t.Spec.Image}, ImageRef: t.config.Image.Image, LogPath: os.DevNull,
			Labels: t.config.Labels, Annotations: t.config.Annotations,
			Resources: &runtimeapi.ContainerResources{Linux: t.config.Linux.Resources},
		}}, nil
	})
}

func (c *container) state() runtimeapi.ContainerState {
	switch {
	case c.Gone:
		return runtimeapi.ContainerState_CONTAINER_EXITED
	case c.started.IsZero():
		return runtimeapi.ContainerState_CONTAINER_CREATED
	}
	return runtimeapi.ContainerState_CONTAINER_RUNNING
}

func (c *container) reason() string {
	switch {
	case !c.Gone:
		return ""
	case c.ExitCode == 0:
		return "Completed"
	}
	return "Error"
}
