package node

import (
	"fmt"
	"slices"

	"example.com/simrun/scenarios/spec"
)

// Refusal says what the real kubelet cannot play of a scenario, and why. It is nil if it can play it all.
func Refusal(s *spec.Scenario) error {
	objects := make([]spec.Object, 0, len(s.Nodes))
	for _, n := range s.Nodes {
		objects = append(objects, n)
	}
	for _, step := range s.Steps {
		if create, ok := step.Action.(spec.Create); ok {
			objects = append(objects, create.Object)
		}
		if apply, ok := step.Action.(spec.Apply); ok {
			objects = append(objects, apply.Objects...)
		}
	}
	for _, object := range objects {
		if n, ok := object.(spec.Node); ok && slices.Contains(n.Sources, spec.SourceEtcd) {
			return fmt.Errorf("%s has an etcd source, which the kubelet lost in 2015: use file, http or api, or the models", n.Ref())
		}
	}
	return nil
}
