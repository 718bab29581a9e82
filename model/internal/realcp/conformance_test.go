//go:build conformance

package realcp

import (
	"context"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
)

// A namespace made while the manager is dead gets its ServiceAccount only after
// the restart.
func TestConformanceManagerRestarts(t *testing.T) {
	t.Setenv("USE_EXISTING_CLUSTER", "true") // envtest's switch, which must not count
	t.Setenv("KUBECONFIG", t.TempDir())
	cp := Start(t)
	core := kubernetes.NewForConfigOrDie(cp.Config).CoreV1()
	served := func(namespace string, within time.Duration) bool {
		return wait.PollUntilContextTimeout(t.Context(), 50*time.Millisecond, within, true, func(ctx context.Context) (bool, error) {
			_, err := core.ServiceAccounts(namespace).Get(ctx, "default", metav1.GetOptions{})
			return err == nil, nil
		}) == nil
	}

	m := cp.StartManager(t, ManagerOptions{Controllers: []string{"serviceaccount-controller"}, QPS: 500})
	if !served("default", patience) {
		t.Fatal("the controller never ran")
	}
	m.Kill()
	late := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "late"}}
	if _, err := core.Namespaces().Create(t.Context(), late, metav1.CreateOptions{}); err != nil {
		t.Fatal(err)
	}
	if served(late.Name, time.Second) {
		t.Fatal("the controller ran while it was dead")
	}
	m.Restart()
	if !served(late.Name, patience) {
		t.Fatal("the controller did not run after its restart")
	}
}
