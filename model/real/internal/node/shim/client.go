package shim

import (
	"context"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	internalapi "k8s.io/cri-api/pkg/apis"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
	critesting "k8s.io/cri-api/pkg/apis/testing"
	"k8s.io/klog/v2"

	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Name is the runtime's, as in its containers' IDs.
const Name = "simrun"

// Kubelet is what the shim needs of the life that calls it, on the kernel's goroutine.
type Kubelet interface {
	// Cause is the latest event that bears on a pod.
	Cause(types.UID) sim.EventID
	// Why is its ground for stopping a container or, with no ID, a whole pod. The
	// event is the one that the decision followed from.
	Why(pod klog.ObjectRef, uid types.UID, containerID string) (cri.Why, sim.EventID)
	// HealthChanged says that one of a pod's containers would answer a probe differently.
	HealthChanged(types.UID)
	// ProbeFailed says that a probe of one of them has reached its threshold of failures.
	ProbeFailed(types.UID, spec.ProbeKind)
	// Lost says that one of them has exited by itself, in the present step.
	Lost(types.UID)
}

// Client is one life's connection. Its methods are for that life's goroutines.
type Client struct {
	// RuntimeService answers the calls about statistics, logs and streams.
	internalapi.RuntimeService
	shim    *Shim
	life    *guest.Life
	kubelet Kubelet
	// creating has what each pod's worker is about to create.
	creating map[types.UID]creation
	streaks  map[probeKey]streak
}

// Connect returns the connection of a new life.
func (s *Shim) Connect(life *guest.Life, k Kubelet) *Client {
	// A start that its caller's death cuts off goes on. Reporting it as merely created
	// would have the next life start a second container.
	for _, c := range s.containers {
		c.assumeStarted()
	}
	s.client = &Client{
		RuntimeService: critesting.NewFakeRuntimeService(), shim: s, life: life, kubelet: k,
		creating: map[types.UID]creation{}, streaks: map[probeKey]streak{},
	}
	return s.client
}

func (c *container) assumeStarted() {
	if c.live() && c.started.IsZero() {
		c.started = time.Now()
	}
}

// read runs answer in a step, one call's latency from now. It leaves the life idle.
func read[T any](ctx context.Context, c *Client, answer func() (T, error)) (T, error) {
	return call(ctx, c, c.shim.reads, func(reply func(T, error)) { reply(answer()) })
}

// write is read for a call that changes something.
func write(ctx context.Context, c *Client, change func() error) error {
	return await(ctx, c, func(reply func(error)) { reply(change()) })
}

// await is write for a call that begin, or any later step, ends by calling reply.
// Only the first reply counts.
func await(ctx context.Context, c *Client, begin func(reply func(error))) error {
	_, err := call(ctx, c, c.shim.writes, func(reply func(struct{}, error)) {
		c.shim.changed = time.Now()
		replied := false
		begin(func(err error) {
			// In a step of its own, since the runtime may be in the middle of a change.
			if !replied {
				replied = true
				c.shim.daemon.At(0, func() { reply(struct{}{}, err) })
			}
		})
	})
	// A worker trusts any relist that began no earlier than its last sync ended. Were a
	// change to take no time, one that missed it would pass, and the pod be started twice.
	time.Sleep(time.Microsecond)
	return err
}

func call[T any](ctx context.Context, c *Client, part *sim.Process, step func(reply func(T, error))) (T, error) {
	var result, none T
	var failure error
	if ctx.Err() != nil {
		return none, ctx.Err()
	}
	err := c.life.Park(ctx, guest.Gate{Heartbeat: part == c.shim.reads}, func(release func()) {
		part.Thread().After(c.shim.machine.Config.Runtime, func() {
			step(func(value T, err error) {
				result, failure = value, err
				release()
			})
		})
	})
	if err != nil {
		return none, err
	}
	return result, failure
}

func notFound(id string) error { return status.Errorf(codes.NotFound, "%s does not exist", id) }

// Version implements the CRI.
func (c *Client) Version(ctx context.Context, apiVersion string) (*runtimeapi.VersionResponse, error) {
	return read(ctx, c, func() (*runtimeapi.VersionResponse, error) {
		return &runtimeapi.VersionResponse{Version: apiVersion, RuntimeName: Name, RuntimeVersion: "1.0.0", RuntimeApiVersion: "v1"}, nil
	})
}

// Status implements the CRI. The runtime is always ready, and has every feature.
func (c *Client) Status(ctx context.Context, _ bool) (*runtimeapi.StatusResponse, error) {
	return read(ctx, c, func() (*runtimeapi.StatusResponse, error) {
		return &runtimeapi.StatusResponse{
			Status: &runtimeapi.RuntimeStatus{Conditions: []*runtimeapi.RuntimeCondition{
				{Type: runtimeapi.RuntimeReady, Status: true}, {Type: runtimeapi.NetworkReady, Status: true},
			}},
			RuntimeHandlers: []*runtimeapi.RuntimeHandler{
				{Features: &runtimeapi.RuntimeHandlerFeatures{RecursiveReadOnlyMounts: true, UserNamespaces: true}},
			},
			Features: &runtimeapi.RuntimeFeatures{SupplementalGroupsPolicy: true},
		}, nil
	})
}

// selects reports whether labels has all of a selector's.
func selects(selector, labels map[string]string) bool {
	for key, value := range selector { //maporder:ok all must match
		if labels[key] != value {
			return false
		}
	}
	return true
}

func nanoseconds(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixNano()
}

// ID is the runtime's name for the container that a status is of.
func ID(status *v1.ContainerStatus) string { return strings.TrimPrefix(status.ContainerID, Name+"://") }
