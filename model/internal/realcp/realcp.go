// Package realcp runs a real Kubernetes control plane on loopback, as an oracle
// for conformance tests. It never reads a kubeconfig or uses an existing cluster.
//
// Tests that use it carry the build tag "conformance", and their names start
// with TestConformance.
package realcp

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	binVariable = "SIMRUN_KUBE_BIN"
	install     = "micromamba create -p DIR -c conda-forge kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd"
	loopback    = "127.0.0.1"
	// patience bounds a start or a stop, even on a busy machine.
	patience = 3 * time.Minute
)

// ControlPlane is a running etcd and kube-apiserver. The ServiceAccount admission
// plugin is off, so pods can be created with no controller running.
type ControlPlane struct {
	// Config reaches the API server as an administrator, with no rate limit.
	Config *rest.Config
	// Kubeconfig is the path of a file that does the same.
	Kubeconfig string

	stop func()
}

// Start starts a control plane, which stops when the test ends. It installs the
// CRDs in the given files or folders.
func Start(t testing.TB, crds ...string) *ControlPlane {
	t.Helper()
	log.SetLogger(logr.Discard()) // or envtest complains, at length, that it has none
	server := &envtest.APIServer{Path: Binary(t, "kube-apiserver")}
	server.Address = loopback
	server.Configure().
		Set("advertise-address", loopback).
		Set("endpoint-reconciler-type", "none").
		Set("service-cluster-ip-range", "10.96.0.0/16")
	env := &envtest.Environment{
		ControlPlane:             envtest.ControlPlane{APIServer: server, Etcd: &envtest.Etcd{Path: Binary(t, "etcd")}},
		UseExistingCluster:       new(false),
		CRDDirectoryPaths:        crds,
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: patience},
		ErrorIfCRDPathMissing:    true,
		ControlPlaneStartTimeout: patience,
		ControlPlaneStopTimeout:  patience,
	}
	config, err := env.Start()
	cp := &ControlPlane{Config: config, Kubeconfig: filepath.Join(t.TempDir(), "kubeconfig")}
	cp.stop = sync.OnceFunc(func() {
		if err := env.Stop(); err != nil {
			t.Errorf("stopping the control plane: %v", err)
		}
	})
	t.Cleanup(cp.stop)
	if err != nil {
		t.Fatalf("starting the control plane: %v", err)
	}
	config.QPS = -1
	if err := os.WriteFile(cp.Kubeconfig, env.KubeConfig, 0o600); err != nil {
		t.Fatal(err)
	}
	return cp
}

// Stop stops etcd and the API server before the test ends. Kill any controller
// manager first, since its watches hold up the API server's exit.
func (cp *ControlPlane) Stop() { cp.stop() }

// Binary is the path of a Kubernetes program, such as "kubectl": in the folder
// $SIMRUN_KUBE_BIN if that is set, or else on PATH. Without the program, the test
// fails with a message on how to get it.
func Binary(t testing.TB, name string) string {
	t.Helper()
	path, err := find(name)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func find(name string) (string, error) {
	where, file := "on PATH", name
	if dir := os.Getenv(binVariable); dir != "" {
		where, file = fmt.Sprintf("in %s ($%s)", dir, binVariable), dir+string(filepath.Separator)+name
	}
	path, err := exec.LookPath(file)
	if err != nil {
		return "", fmt.Errorf("there is no %s %s. To get a real control plane, run\n\t%s\nand set %s=DIR/bin",
			name, where, install, binVariable)
	}
	return filepath.Abs(path)
}
