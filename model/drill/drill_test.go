package drill_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/simrun/model"
	"example.com/simrun/model/drill"
	"example.com/simrun/scenarios/spec"
)

func parse(t *testing.T, text string) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("test.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

const header = "apiVersion: simrun/v1\nkind: Scenario\n"

func run(t *testing.T, text string, era spec.Era, drills ...drill.Name) *drill.Result {
	t.Helper()
	r, err := drill.Run(t.Context(), parse(t, header+text), drill.Options{Drills: drills, Variant: spec.Variant{Era: era}, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range r.Rows {
		replay, err := model.Run(t.Context(), parse(t, row.Scenario), model.Options{})
		if err != nil || replay.OK != row.OK || replay.Variants[0].Incomplete != "" {
			t.Errorf("the row has ok %v, unlike its scenario (%v):\n%s", row.OK, err, row.Scenario)
		}
	}
	for i := range r.Rows {
		r.Rows[i].Scenario = "" // it would drown a test's message
	}
	return r
}

const (
	service = "services: [{name: web, type: ClusterIP, selector: {app: web}}]\n"
	budget  = "budgets: [{name: web, selector: {app: web}, maxUnavailable: 1}]\n"
	apart   = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
		"[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}"
)

// An outage of the API server is left out, since no manifest is proof against it.
func TestASoundWorkloadPassesTheDrills(t *testing.T) {
	drills := slices.DeleteFunc(drill.Names(), func(name drill.Name) bool { return name == drill.APIOutage })
	r := run(t, "deployments: [{name: web, replicas: 3, preStop: 5s, readinessProbe: {}}]\n"+service+budget, spec.Modern, drills...)
	if !r.OK || len(r.Rows) != len(drills) || r.Nodes != 3 {
		t.Errorf("got %+v", r)
	}
	lost := r.Rows[slices.Index(drill.Names(), drill.NodeLoss)]
	if lost.MinReady != 2 || lost.Lost == 0 || lost.Down != 0 {
		t.Errorf("a lost node costs one pod and some traffic, but got %+v", lost)
	}
}

func TestEachMistakeHasItsCauseAndRemedy(t *testing.T) {
	for _, c := range []struct {
		drill                  drill.Name
		objects, cause, advice string
	}{
		{drill.Rollout, "deployments: [{name: web, replicas: 3}]\n" + service, "no preStop hook", "sleep in a preStop hook"},
		{drill.Rollout, "deployments: [{name: web, replicas: 3, strategy: Recreate}]", "Recreate", "start each new pod before an old one goes"},
		{drill.Rollout, "deployments: [{name: web, replicas: 4, maxUnavailable: 0, " + apart + "}]", "No node can take", "let one old pod go at a time"},
		{drill.Rollout, "statefulSets: [{name: web, replicas: 1}]", "only pod", "run a second replica"},
		{drill.BadRelease, "deployments: [{name: web, replicas: 2, maxUnavailable: 2}]", "maxUnavailable", "start each new pod before an old one goes"},
		{drill.Failover, "daemonSets: [{name: web, maxUnavailable: 100%}]", "maxUnavailable", "let one old pod go at a time"},
		{drill.Drain, "deployments: [{name: web, replicas: 2, readyDelay: 30s}]", "Nothing makes the drain wait", "add a budget"},
		{
			drill.Drain, "deployments: [{name: web, replicas: 2}]\nbudgets: [{name: web, selector: {app: web}, minAvailable: 2}]",
			"allows no eviction", "let its budget allow one eviction",
		},
		{drill.KubeletRestart, "deployments: [{name: web, readinessProbe: {}}]", "kubernetes#100277", "run a second replica"},
		{drill.NodeLoss, "nodes: [a, b]\ndeployments: [{name: web, replicas: 2, placement: [a, a]}]", "on one node", "spread its pods over nodes"},
		{drill.APIOutage, "deployments: [{name: web, replicas: 3}]", "renewed their leases", ""},
		{drill.Partition, "deployments: [{name: web}]", "one pod", "run a second replica"},
		{drill.NodeLoss, "nodes: [a]\ndeployments: [{name: web, replicas: 2}]", "on one node", ""},
	} {
		r := run(t, c.objects, spec.Modern, c.drill)
		if row := r.Rows[0]; r.OK || !strings.Contains(row.Cause, c.cause) || row.Advice != c.advice || (row.Remedy == "") != (c.advice == "") {
			t.Errorf("%s of %s gives %+v", c.drill, c.objects, row)
		}
	}
}

func TestALaterReleaseMendsTheKubeletRestart(t *testing.T) {
	if r := run(t, "deployments: [{name: web, readinessProbe: {}}]", "1.37", drill.KubeletRestart); !r.OK {
		t.Errorf("got %+v", r.Rows)
	}
}

func TestABlockedDrainIsOneWorkloadsFault(t *testing.T) {
	r := run(t, `
nodes: [a, b, c]
deployments: [{name: web, placement: [a]}, {name: late, placement: [c]}]
budgets: [{name: web, selector: {app: web}, minAvailable: 1}]`, spec.Modern, drill.Drain)
	if web, late := r.Rows[0], r.Rows[1]; !web.Stuck || late.Stuck || late.Down == 0 || late.Remedy == "" {
		t.Errorf("got %+v", r.Rows)
	}
}

// run replays each row's scenario, some of which must keep the other workloads.
func TestEachOfManyRowsHasItsOwnScenario(t *testing.T) {
	var deployments, services []string
	for i := range 12 {
		deployments = append(deployments, fmt.Sprintf("{name: w%d, replicas: %d, preStop: %ds}", i, 1+i%3, i%2*5))
		services = append(services, fmt.Sprintf("{name: w%d, type: ClusterIP, selector: {app: w%[1]d}}", i))
	}
	r := run(t, "deployments: ["+strings.Join(deployments, ", ")+"]\nservices: ["+strings.Join(services, ", ")+"]", spec.Modern, drill.Rollout, drill.Drain, drill.NodeLoss)
	if len(r.Rows) != 36 {
		t.Errorf("got %d rows", len(r.Rows))
	}
}

func TestADrainThatGivesUpIsNoPass(t *testing.T) {
	s := parse(t, header+"deployments: [{name: web, replicas: 3}]\n"+
		"budgets: [{name: a, selector: {app: web}, maxUnavailable: 1}, {name: b, selector: {app: web}, maxUnavailable: 1}]")
	r, err := drill.Run(t.Context(), s, drill.Options{Drills: []drill.Name{drill.Drain}, Variant: spec.Variant{Era: spec.Modern}})
	if err != nil || r.OK {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestWhatIsNotDrilledIsSaid(t *testing.T) {
	r := run(t, `
nodes: [a, b]
deployments: [{name: web, replicas: 2, paused: true}, {name: idle, replicas: 0}]
jobs: [{name: once}]
steps: [{at: 5s, delete: deployment/web}]`, spec.Modern, drill.Rollout, drill.ZoneLoss, drill.APIOutage)
	for _, want := range []string{"steps are left out", "deployment/idle is not drilled", "job/once is not drilled", "it is paused", "zone-loss is left out"} {
		if !strings.Contains(strings.Join(r.Notes, "\n"), want) || len(r.Rows) != 1 {
			t.Errorf("no %q in %q, with %d rows", want, r.Notes, len(r.Rows))
		}
	}
}

func TestNothingTestedIsNoPass(t *testing.T) {
	modern := spec.Variant{Era: spec.Modern}
	for objects, o := range map[string]drill.Options{
		"jobs: [{name: once}]":                    {Variant: modern},
		"replicaSets: [{name: web, replicas: 2}]": {Variant: modern, Drills: []drill.Name{drill.Rollout}},
	} {
		_, err := drill.Run(t.Context(), parse(t, header+objects), o)
		if !errors.Is(err, drill.ErrNothingToDrill) {
			t.Errorf("%s: got %v", objects, err)
		}
	}
}

func TestAnInterruptionKeepsTheFinishedDrills(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, err := drill.Run(ctx, parse(t, header+"deployments: [{name: web, replicas: 2}]"), drill.Options{
		Variant: spec.Variant{Era: spec.Modern},
		Progress: func(now drill.Name, _, _ int) {
			if now == drill.Drain {
				cancel()
			}
		},
	})
	if !errors.Is(err, context.Canceled) || r.OK || len(r.Rows) != 2 {
		t.Errorf("got %+v, %v", r, err)
	}
}
