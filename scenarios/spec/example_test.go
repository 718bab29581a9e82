package spec_test

import (
	"fmt"
	"log"
	"time"

	"example.com/simrun/scenarios/spec"
)

func ExampleParse() {
	s, err := spec.Parse("shop.yaml", []byte(`
apiVersion: simrun/v1
kind: Scenario
deployments: [{name: web, replicas: 3}]
steps:
  - {at: 10s, set: deploy/web, image: v2}
  - {at: 11s, restart: controller-manager, for: 5s}
`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Name, "has", s.Objects[0].Ref(), "and lasts", s.Duration)
	for _, step := range s.Steps {
		fmt.Println(step.At, step.Action.Verb())
	}
	// Output:
	// shop has deployment/web and lasts 1m16s
	// 10s set
	// 11s restart
}

// An error gives the place of each problem, and what was probably meant.
func ExampleParse_mistake() {
	_, err := spec.Parse("shop.yaml", []byte("apiVersion: simrun/v1\nkind: Scenario\npods: [{name: web, imgae: v2}]"))
	fmt.Println(err)
	// Output:
	// shop.yaml:3:20: unknown field "imgae" in a pod; did you mean "image"?
	//     3 | pods: [{name: web, imgae: v2}]
	//       |                    ^
}

func ExampleMarshal() {
	s, err := spec.Parse("shop.yaml", []byte("{apiVersion: simrun/v1, kind: Scenario, replicaSets: web}"))
	if err != nil {
		log.Fatal(err)
	}
	outage := spec.Disruption{Kind: spec.VerbOutage, Target: spec.APIServer, For: 20 * time.Second}
	s.Steps = append(s.Steps, spec.Step{At: 5 * time.Second, Action: outage})
	fmt.Printf("%s", spec.Marshal(s))
	// Output:
	// apiVersion: simrun/v1
	// kind: Scenario
	// name: shop
	// duration: 1m
	// nodes:
	//   - {name: node-1}
	// replicaSets:
	//   - {name: web}
	// steps:
	//   - {at: 5s, outage: apiserver, for: 20s}
}

func ExampleFromManifest() {
	object, err := spec.FromManifest([]byte(`{
		"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"},
		"spec": {"containers": [{"name": "app", "image": "shop:2", "resources": {"limits": {"cpu": "250m"}}}]}}`))
	if err != nil {
		log.Fatal(err)
	}
	pod := object.(spec.Pod)
	fmt.Println(pod.Ref(), pod.Template.Image, pod.Template.Requests.MilliCPU)
	// Output: pod/web shop:2 250
}

// A variant's settings are its era's, with its overrides on top.
func ExampleParseOverride() {
	slow, err := spec.ParseOverride("network", "10ms..1s")
	if err != nil {
		log.Fatal(err)
	}
	settings := spec.Variant{Era: "before-2994", Overrides: []spec.Override{slow}}.Settings()
	fmt.Println(settings.SourcesReady, settings.Network)
	// Output: unchecked 10ms..1s
}

func ExamplePattern() {
	kubelets := spec.Pattern("kubelet/*")
	fmt.Println(kubelets.Match("kubelet/node-1"), kubelets.Match("kubelet/node-1/api"))
	// Output: true false
}
