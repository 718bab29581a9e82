package shim

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	v1 "k8s.io/api/core/v1"
	utilexec "k8s.io/utils/exec"

	"example.com/simrun/scenarios/spec"
)

// ProbeCommand stands for a probe of any type.
func ProbeCommand(kind spec.ProbeKind) []string { return []string{probeProgram, string(kind)} }

const probeProgram = Name + "-probe"

// sleep finds the time that a hook waits, as in "sh -c 'sleep 5'".
var sleep = regexp.MustCompile(`(?:^|[\s;&/])sleep\s+(\d{1,6}(?:\.\d+)?)s?(?:$|[\s;&])`)

var (
	errNotRunning = errors.New("the container is not running")
	errNotReady   = utilexec.CodeExitError{Err: errors.New("the container is not ready"), Code: 1}
)

// ExecSync implements the CRI. The runtime answers a probe. Any other
// command succeeds, after whatever it sleeps.
func (c *Client) ExecSync(ctx context.Context, id string, command []string, _ time.Duration) (stdout, stderr []byte, err error) {
	probe := len(command) == 2 && command[0] == probeProgram
	_, err = read(ctx, c, func() (struct{}, error) {
		target := c.shim.container(id)
		if target == nil || !target.live() {
			return struct{}{}, errNotRunning
		}
		if !probe {
			return struct{}{}, nil
		}
		passed := c.probe(target, spec.ProbeKind(command[1]))
		if !passed {
			return struct{}{}, errNotReady
		}
		return struct{}{}, nil
	})
	if err == nil && !probe {
		time.Sleep(sleepOf(command))
	}
	return nil, nil, err
}

// streak is how one probe of one container has gone, in one life of the kubelet.
type streak struct {
	failures int32
	// passed is set from a success until the failures next reach their threshold.
	passed bool
}

type probeKey struct {
	container string
	kind      spec.ProbeKind
}

// probe runs a probe, and counts its failures as the kubelet does. A container that has yet
// to be ready has no readiness to lose.
func (c *Client) probe(target *container, kind spec.ProbeKind) bool {
	key := probeKey{target.id, kind}
	if target.Probe(kind) {
		c.streaks[key] = streak{passed: true}
		return true
	}
	s := c.streaks[key]
	s.failures++
	definition := map[spec.ProbeKind]*v1.Probe{
		spec.ReadinessProbe: target.definition.ReadinessProbe, spec.LivenessProbe: target.definition.LivenessProbe, spec.StartupProbe: target.definition.StartupProbe,
	}[kind]
	if s.failures == definition.FailureThreshold && (s.passed || kind != spec.ReadinessProbe) {
		s.passed = false
		c.kubelet.ProbeFailed(target.sandbox.uid(), kind)
	}
	c.streaks[key] = s
	return false
}

// unhealthy reports whether a container's last liveness or startup probe failed.
func (c *Client) unhealthy(id string) bool {
	return c.streaks[probeKey{id, spec.LivenessProbe}].failures > 0 || c.streaks[probeKey{id, spec.StartupProbe}].failures > 0
}

func sleepOf(command []string) (total time.Duration) {
	for _, match := range sleep.FindAllStringSubmatch(strings.Join(command, " "), -1) {
		seconds, _ := time.ParseDuration(match[1] + "s") // The pattern admits only what parses.
		total += seconds
	}
	return total
}
