package realcp

import (
	"bytes"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// logTail is how much of its log is shown when a component dies.
const logTail = 4 << 10

// ManagerOptions configures kube-controller-manager.
type ManagerOptions struct {
	// Controllers names the ones to run, such as "deployment-controller". When it
	// is empty, the default set runs.
	Controllers []string
	// QPS, unless zero, replaces each controller's limit of 20 requests a second.
	QPS int
	// Flags are further arguments.
	Flags []string
}

// Component is a kube-controller-manager or a kube-scheduler, with no leader
// election and no port of its own. Its methods are for one goroutine at a time.
type Component struct {
	t    testing.TB
	name string
	path string
	args []string

	// process is nil while the component is down.
	process *exec.Cmd
	exited  chan struct{}
	log     bytes.Buffer
}

// StartManager starts a controller manager, which is killed when the test ends.
// It returns at once: the controllers begin work when their caches have synced.
func (cp *ControlPlane) StartManager(t testing.TB, options ManagerOptions) *Component {
	t.Helper()
	args := []string{"--flex-volume-plugin-dir=" + t.TempDir()}
	if len(options.Controllers) > 0 {
		args = append(args, "--controllers="+strings.Join(options.Controllers, ","))
	}
	if options.QPS > 0 {
		args = append(args, "--kube-api-qps="+strconv.Itoa(options.QPS), "--kube-api-burst="+strconv.Itoa(2*options.QPS))
	}
	return cp.start(t, "kube-controller-manager", append(args, options.Flags...))
}

// StartScheduler starts a scheduler in the same way.
func (cp *ControlPlane) StartScheduler(t testing.TB) *Component {
	t.Helper()
	return cp.start(t, "kube-scheduler", nil)
}

func (cp *ControlPlane) start(t testing.TB, name string, args []string) *Component {
	t.Helper()
	c := &Component{t: t, name: name, path: Binary(t, name), args: append([]string{
		"--kubeconfig=" + cp.Kubeconfig, "--bind-address=" + loopback, "--secure-port=0", "--leader-elect=false",
	}, args...)}
	t.Cleanup(c.Kill)
	c.Restart()
	return c
}

// Kill ends the process as a crash would, and waits until it has gone. The test
// fails if the process had already exited by itself.
func (c *Component) Kill() {
	if c.process == nil {
		return
	}
	select {
	case <-c.exited:
		log := c.log.Bytes()
		c.t.Errorf("%s ended by itself (%v):\n%s", c.name, c.process.ProcessState, log[max(0, len(log)-logTail):])
	default:
		_ = c.process.Process.Kill() // It fails only if the process has just gone.
		<-c.exited
	}
	c.process = nil
}

// Restart kills the process if it is running, and starts a new one.
func (c *Component) Restart() {
	c.t.Helper()
	c.Kill()
	c.log.Reset()
	process, exited := exec.Command(c.path, c.args...), make(chan struct{})
	process.Stdout, process.Stderr = &c.log, &c.log
	if err := process.Start(); err != nil {
		c.t.Fatalf("starting %s: %v", c.name, err)
	}
	go func() {
		_ = process.Wait() // Kill reports the state.
		close(exited)
	}()
	c.process, c.exited = process, exited
}
