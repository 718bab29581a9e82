package shim

import (
	"context"
	"slices"
	"time"

	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
	"k8s.io/klog/v2"

	"example.com/simrun/model/internal/node/cri"
)

// RunPodSandbox implements the CRI.
func (c *Client) RunPodSandbox(ctx context.Context, config *runtimeapi.PodSandboxConfig, _ string) (string, error) {
	s, b := c.shim, &sandbox{config: config}
	err := write(ctx, c, func() error {
		b.id, b.created = s.newID("sandbox"), time.Now()
		if b.namespaces().GetNetwork() != runtimeapi.NamespaceMode_NODE {
			b.ip = s.nextIP().String()
		}
		s.sandboxes = append(s.sandboxes, b)
		return nil
	})
	return b.id, err
}

// StopPodSandbox implements the CRI.
func (c *Client) StopPodSandbox(ctx context.Context, id string) error {
	return write(ctx, c, func() error {
		c.stopSandbox(c.shim.sandbox(id))
		return nil
	})
}

// RemovePodSandbox implements the CRI.
func (c *Client) RemovePodSandbox(ctx context.Context, id string) error {
	return write(ctx, c, func() error {
		s, b := c.shim, c.shim.sandbox(id)
		c.stopSandbox(b)
		s.containers = slices.DeleteFunc(s.containers, func(in *container) bool { return in.sandbox == b })
		s.sandboxes = slices.DeleteFunc(s.sandboxes, func(other *sandbox) bool { return other == b })
		return nil
	})
}

// stopSandbox does nothing with nil.
func (c *Client) stopSandbox(b *sandbox) {
	if b == nil {
		return
	}
	b.stopped = true
	if b.group != nil && b.group.Listed() {
		b.group.Stop(c.why(b, ""))
	}
}

// why also makes what the step does next a consequence of the kubelet's decision.
func (c *Client) why(b *sandbox, containerID string) cri.Why {
	why, cause := c.kubelet.Why(klog.KRef(b.config.Metadata.Namespace, b.config.Metadata.Name), b.uid(), containerID)
	if why.Reason == cri.Outdated && c.unhealthy(containerID) {
		why.Reason = cri.Unhealthy
	}
	c.life.Kernel.Because(cause)
	return why
}

// PodSandboxStatus implements the CRI.
func (c *Client) PodSandboxStatus(ctx context.Context, id string, _ bool) (*runtimeapi.PodSandboxStatusResponse, error) {
	return read(ctx, c, func() (*runtimeapi.PodSandboxStatusResponse, error) {
		b := c.shim.sandbox(id)
		if b == nil {
			return nil, notFound(id)
		}
		return &runtimeapi.PodSandboxStatusResponse{Status: &runtimeapi.PodSandboxStatus{
			Id: id, Metadata: b.config.Metadata, State: b.state(), CreatedAt: nanoseconds(b.created),
			Network: &runtimeapi.PodSandboxNetworkStatus{Ip: b.ip},
			Linux:   &runtimeapi.LinuxPodSandboxStatus{Namespaces: &runtimeapi.Namespace{Options: b.namespaces()}},
			Labels:  b.config.Labels, Annotations: b.config.Annotations,
		}}, nil
	})
}

// ListPodSandbox implements the CRI.
func (c *Client) ListPodSandbox(ctx context.Context, filter *runtimeapi.PodSandboxFilter) ([]*runtimeapi.PodSandbox, error) {
	return read(ctx, c, func() (list []*runtimeapi.PodSandbox, _ error) {
		for _, b := range c.shim.sandboxes {
			named := filter.GetId() == "" || filter.GetId() == b.id
			inState := filter.GetState() == nil || filter.GetState().State == b.state()
			if named && inState && selects(filter.GetLabelSelector(), b.config.Labels) {
				list = append(list, &runtimeapi.PodSandbox{
					Id: b.id, Metadata: b.config.Metadata, State: b.state(), CreatedAt: nanoseconds(b.created),
					Labels: b.config.Labels, Annotations: b.config.Annotations,
				})
			}
		}
		return list, nil
	})
}

// UpdatePodSandboxResources implements the CRI.
func (c *Client) UpdatePodSandboxResources(ctx context.Context, _ *runtimeapi.UpdatePodSandboxResourcesRequest) (*runtimeapi.UpdatePodSandboxResourcesResponse, error) {
	return &runtimeapi.UpdatePodSandboxResourcesResponse{}, write(ctx, c, func() error { return nil })
}

func (b *sandbox) state() runtimeapi.PodSandboxState {
	if b.stopped {
		return runtimeapi.PodSandboxState_SANDBOX_NOTREADY
	}
	return runtimeapi.PodSandboxState_SANDBOX_READY
}

func (b *sandbox) namespaces() *runtimeapi.NamespaceOption {
	return b.config.GetLinux().GetSecurityContext().GetNamespaceOptions()
}
