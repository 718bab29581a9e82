// Package exact has tests that pass only through simrun-go. make test-overlay runs them.
package exact

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	randv2 "math/rand/v2"
	"os"
	"os/exec"
	"runtime/debug"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/simrun/model/operator"
	"example.com/simrun/scenarios/spec"
)

const scenario = `apiVersion: simrun/v1
kind: Scenario
seed: %d
runs: 1
objects:
  - {apiVersion: v1, kind: Secret, metadata: {name: a}}
  - {apiVersion: v1, kind: Secret, metadata: {name: b}}
steps:
  - {when: {event: api.created, actor: operator/op, nth: 3}, restart: operator/op}
`

// play runs work for each of two Secrets, on two workers, and returns the digest.
func play(t *testing.T, seed int, work func(ctx context.Context, c client.Client, name string) error) string {
	t.Helper()
	s, err := spec.Parse("scenario.yaml", fmt.Appendf(nil, scenario, seed), spec.KeepManifests(), spec.WithProcesses("operator/op"))
	if err != nil {
		t.Fatal(err)
	}
	result, err := operator.Run(t, s, operator.Operator{
		Name: "op", Skip: []string{"same-end-state"},
		Options: func(o *manager.Options) { o.Controller.MaxConcurrentReconciles = 2 },
		Setup: func(mgr manager.Manager) error {
			return builder.ControllerManagedBy(mgr).For(&corev1.Secret{}).Complete(
				reconcile.Func(func(ctx context.Context, r reconcile.Request) (reconcile.Result, error) {
					return reconcile.Result{}, work(ctx, mgr.GetClient(), r.Name)
				}))
		},
	})
	if err != nil || !result.OK {
		t.Fatalf("got %+v, %v", result, err)
	}
	return result.Variants[0].Digest
}

func create(ctx context.Context, c client.Client, name string) error {
	return client.IgnoreAlreadyExists(c.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}}))
}

// chancy returns the digest of a run that leaves all it can to chance, and what it drew.
func chancy(t *testing.T, seed int) (digest, order, random string) {
	digest = play(t, seed, func(ctx context.Context, c client.Client, name string) error {
		// The first time in a process, this fills a cache of the encoder's.
		_, err := json.Marshal(struct{ Inner struct{ Name string } }{})
		letters := map[rune]bool{}
		for _, letter := range "abcdefghijkl" {
			letters[letter] = true
		}
		var drawn []rune
		for letter := range letters {
			drawn = append(drawn, letter)
		}
		order, random = string(drawn), fmt.Sprint(rand.Text(), randv2.Int())
		for i := 0; i < 3 && err == nil; i++ {
			err = create(ctx, c, name+string(drawn[i]))
		}
		return err
	})
	return digest, order, random
}

func TestASeedReplaysExactly(t *testing.T) {
	const child = "EXACT_TEST_CHILD"
	if os.Getenv(child) != "" {
		fmt.Println(chancy(t, 5))
		return
	}
	var fifth string
	orders, randoms := map[string]bool{}, map[string]bool{}
	for seed := 1; seed <= 5; seed++ {
		digest, order, random := chancy(t, seed)
		orders[order], randoms[random], fifth = true, true, fmt.Sprintln(digest, order, random)
		if again := fmt.Sprintln(chancy(t, seed)); again != fifth {
			t.Errorf("seed %d gave %sand then %s", seed, fifth, again)
		}
	}
	if len(orders) != 5 || len(randoms) != 5 {
		t.Errorf("five seeds drew only %v and %v", orders, randoms)
	}
	t.Setenv(child, "1")
	out, err := exec.Command(os.Args[0], "-test.run", t.Name()).CombinedOutput()
	if err != nil || !strings.HasPrefix(string(out), fifth) {
		t.Errorf("the fifth seed gave %sbut as the first run of a process, %s(%v)", fifth, out, err)
	}
}

func TestAMutexMayBeHeldAcrossARequest(t *testing.T) {
	var mu sync.Mutex
	waits := 0
	play(t, 1, func(ctx context.Context, c client.Client, name string) error {
		if !mu.TryLock() {
			waits++
			mu.Lock()
		}
		defer mu.Unlock()
		_ = create(ctx, c, name+"1")
		return create(ctx, c, name+"2")
	})
	if waits == 0 {
		t.Error("no worker waited for the mutex")
	}
}

func TestTheCollectorRuns(t *testing.T) {
	chancy(t, 1)
	if percent := debug.SetGCPercent(100); percent != 100 {
		t.Errorf("its percentage is %d", percent)
	}
}
