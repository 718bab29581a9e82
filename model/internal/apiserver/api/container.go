package api

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/scenarios/spec"
)

// Container is the definition of one of a pod's containers.
type Container struct {
	Name, Image string
	Role        Role
	// Restart is never RestartAlways for an Init.
	Restart  RestartPolicy
	Requests spec.Resources
	// Each of these may be nil.
	Startup, Readiness, Liveness *spec.Probe
	PreStop                      *spec.Hook
}

// Role is the part that a container plays in its pod.
type Role uint8

// The roles.
const (
	// App is a container of spec.containers.
	App Role = iota
	// Init runs to its end before the apps start.
	Init
	// Sidecar is an init container that runs on beside the apps.
	Sidecar
)

// RestartPolicy says after which exits a container is to run again.
type RestartPolicy uint8

// The restart policies.
const (
	RestartAlways RestartPolicy = iota
	RestartOnFailure
	RestartNever
)

// After reports whether a container that has exited with this code is to run again.
func (p RestartPolicy) After(exitCode int32) bool {
	return p == RestartAlways || (p == RestartOnFailure && exitCode != 0)
}

var (
	roles           = map[spec.ContainerRole]Role{spec.AppContainer: App, spec.InitContainer: Init, spec.SidecarContainer: Sidecar}
	restartPolicies = map[corev1.RestartPolicy]RestartPolicy{
		"": RestartAlways, corev1.RestartPolicyOnFailure: RestartOnFailure, corev1.RestartPolicyNever: RestartNever,
	}
)

func containersOf(t spec.Template) []Container {
	if t.Details == nil {
		return []Container{{Name: spec.MainContainer, Image: t.Image, Requests: t.Requests}}
	}
	var all []Container
	policy := restartPolicies[t.Details.RestartPolicy]
	byRole := [...]RestartPolicy{App: policy, Init: max(policy, RestartOnFailure), Sidecar: RestartAlways}
	for _, c := range t.AllContainers() {
		role := roles[c.Role]
		all = append(all, Container{
			Name: c.Name, Image: c.Image, Role: role, Restart: byRole[role], Requests: c.Requests,
			Startup: c.Startup, Readiness: c.Readiness, Liveness: c.Liveness, PreStop: c.PreStop,
		})
	}
	return all
}

// Main is the index in Containers of the first app, whose image is the template's.
func (t *Template) Main() int {
	return slices.IndexFunc(t.Containers, func(c Container) bool { return c.Role == App })
}

// Restart is the pod's restart policy.
func (t *Template) Restart() RestartPolicy { return t.Containers[len(t.Containers)-1].Restart }
