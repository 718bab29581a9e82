package realcp

import (
	"bytes"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// logTail is how much of its log is shown when a controller manager dies.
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

// Manager is a kube-controller-manager, with no leader election and no port of
// its own. Its methods are for one goroutine at a time.
type Manager struct {
	t    testing.TB
	path string
	args []string

	// process is nil while the manager is down.
	process *exec.Cmd
	exited  chan struct{}
	log     bytes.Buffer
}

// StartManager starts a controller manager, which is killed when the test ends.
// It returns at once: the controllers begin work when their caches have synced.
func (cp *ControlPlane) StartManager(t testing.TB, options ManagerOptions) *Manager {
	t.Helper()
	m := &Manager{t: t, path: Binary(t, "kube-controller-manager"), args: []string{
		"--kubeconfig=" + cp.Kubeconfig, "--bind-address=" + loopback, "--secure-port=0",
		"--leader-elect=false", "--flex-volume-plugin-dir=" + t.TempDir(),
	}}
	if len(options.Controllers) > 0 {
		m.args = append(m.args, "--controllers="+strings.Join(options.Controllers, ","))
	}
	if options.QPS > 0 {
		m.args = append(m.args, "--kube-api-qps="+strconv.Itoa(options.QPS), "--kube-api-burst="+strconv.Itoa(2*options.QPS))
	}
	m.args = append(m.args, options.Flags...)
	t.Cleanup(m.Kill)
	m.Restart()
	return m
}

// Kill ends the process as a crash would, and waits until it has gone. The test
// fails if the process had already exited by itself.
func (m *Manager) Kill() {
	if m.process == nil {
		return
	}
	select {
	case <-m.exited:
		log := m.log.Bytes()
		m.t.Errorf("kube-controller-manager ended by itself (%v):\n%s", m.process.ProcessState, log[max(0, len(log)-logTail):])
	default:
		_ = m.process.Process.Kill() // It fails only if the process has just gone.
		<-m.exited
	}
	m.process = nil
}

// Restart kills the process if it is running, and starts a new one.
func (m *Manager) Restart() {
	m.t.Helper()
	m.Kill()
	m.log.Reset()
	process, exited := exec.Command(m.path, m.args...), make(chan struct{})
	process.Stdout, process.Stderr = &m.log, &m.log
	if err := process.Start(); err != nil {
		m.t.Fatalf("starting kube-controller-manager: %v", err)
	}
	go func() {
		_ = process.Wait() // Kill reports the state.
		close(exited)
	}()
	m.process, m.exited = process, exited
}
