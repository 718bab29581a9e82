package shim

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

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
		kind := spec.ProbeKind(command[1])
		passed := target.Probe(kind)
		if kind != spec.ReadinessProbe {
			c.unhealthy[id] = !passed
		}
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

func sleepOf(command []string) (total time.Duration) {
	for _, match := range sleep.FindAllStringSubmatch(strings.Join(command, " "), -1) {
		seconds, _ := time.ParseDuration(match[1] + "s") // The pattern admits only what parses.
		total += seconds
	}
	return total
}
