package api

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/scenarios/spec"
)

// CanEdit reports whether the server lets a pod take a new definition in place. It stands
// for ValidatePodUpdate and, where that subresource exists, ValidatePodResize.
func (s *Store) CanEdit(pod *Pod, to *Template) bool {
	was, now := pod.Template.Detail(), to.Detail()
	if was.ActiveDeadline > 0 && (now.ActiveDeadline == 0 || now.ActiveDeadline > was.ActiveDeadline) {
		return false
	}
	for _, had := range was.Tolerations {
		if !slices.ContainsFunc(now.Tolerations, func(t corev1.Toleration) bool { return t.MatchToleration(&had) }) {
			return false
		}
	}
	resize := s.resizes && pod.Mirrors == 0 && pod.Template.QOS() == to.QOS() && keepsRequests(pod.Template.Requests, to.Requests)
	return immutablePart(pod.Template, resize) == immutablePart(to, resize)
}

// keepsRequests reports whether a resize removes no request.
func keepsRequests(was, now spec.Resources) bool {
	return (was.MilliCPU == 0 || now.MilliCPU > 0) && (was.Memory == 0 || now.Memory > 0)
}

// immutablePart hashes what no update can change.
func immutablePart(t *Template, resize bool) uint64 {
	fixed, details := t.Template, t.Detail()
	details.Containers, details.ActiveDeadline, details.Tolerations = slices.Clone(details.Containers), 0, nil
	fixed.Image = ""
	if resize {
		fixed.Requests = spec.Resources{}
	}
	for i := range details.Containers {
		c := &details.Containers[i]
		c.Image = ""
		if resize && c.Role != spec.InitContainer {
			c.Requests = spec.Resources{}
		}
	}
	return NewTemplate(fixed.WithDetails(details), nil).Hash
}
