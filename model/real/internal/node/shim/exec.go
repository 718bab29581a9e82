package shim

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	utilexec "k8s.io/utils/exec"
)

// The commands that stand for a probe of any type. Failing a vital one gets a container killed.
var (
	ReadinessProbe = []string{Name, "readiness"}
	VitalProbe     = []string{Name, "vital"}
)

// sleep finds the time that a hook waits, as in "sh -c 'sleep 5'".
var sleep = regexp.MustCompile(`(?:^|[\s;&/])sleep\s+(\d{1,6}(?:\.\d+)?)s?(?:$|[\s;&])`)

var (
	errNotRunning = errors.New("the container is not running")
	errNotReady   = utilexec.CodeExitError{Err: errors.New("the container is not ready"), Code: 1}
)

// ExecSync implements the CRI. A probe passes once the container is ready. Any other
// command succeeds, after whatever it sleeps.
func (c *Client) ExecSync(ctx context.Context, id string, command []string, _ time.Duration) (stdout, stderr []byte, err error) {
	vital := slices.Equal(command, VitalProbe)
	probe := vital || slices.Equal(command, ReadinessProbe)
	_, err = read(ctx, c, func() (struct{}, error) {
		target := c.shim.container(id)
		if target == nil || !target.live() {
			return struct{}{}, errNotRunning
		}
		if vital {
			c.unhealthy[id] = !target.Ready
		}
		if probe && !target.Ready {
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
