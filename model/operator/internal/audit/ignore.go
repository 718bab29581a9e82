package audit

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/scenarios/spec"
)

// Ignored is fields that are not compared with the reference's, with all that is inside them.
type Ignored struct{ object, path *regexp.Regexp }

// wholeObject is the path that leaves out even whether an object exists.
const wholeObject = "*"

// ignore takes patterns in which * stands for anything.
func ignore(object string, paths ...string) Ignored {
	compile := func(patterns ...string) *regexp.Regexp {
		var choices []string
		for _, pattern := range patterns {
			choices = append(choices, strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*"))
		}
		return regexp.MustCompile("^(?:" + strings.Join(choices, "|") + ")$")
	}
	return Ignored{compile(object), compile(paths...)}
}

var (
	// ignoredNames are fields that count writes, at any depth.
	ignoredNames = []string{"resourceVersion", "generation", "observedGeneration", "managedFields", "deployment.kubernetes.io/revision"}
	// alwaysIgnored is what the cluster allocates, and its records of how things went.
	alwaysIgnored = []Ignored{
		ignore("pod/*", "spec.nodeName", "status"),
		ignore("service/*", "spec.clusterIP", "spec.clusterIPs", "spec.healthCheckNodePort", "spec.ports[*].nodePort", "status.loadBalancer.ingress"),
		ignore("deployment/*", "status.conditions", "status.collisionCount"),
		ignore(string(spec.KindPodDisruptionBudget)+"/*", "status.conditions"),
		ignore("lease.coordination.k8s.io/*", "spec"),
	}
)

// ParseIgnored reads PATH, KIND:PATH or KIND/NAME:PATH.
func ParseIgnored(text string, catalog *rest.Catalog) (Ignored, error) {
	object, path, found := strings.Cut(text, ":")
	if !found || strings.Contains(object, "[") {
		object, path, found = "*", text, false
	}
	path = strings.TrimPrefix(strings.TrimSpace(path), ".")
	head, _, slashed := strings.Cut(path, "/")
	_, isKind := catalog.Kind(spec.Kind(strings.ToLower(head)))
	switch {
	case path == "":
		return Ignored{}, errors.New(`it has no path; write "*" for the whole object`)
	case found:
	case path == wholeObject:
		return Ignored{}, errors.New("that is everything; use Skip")
	case slashed && isKind:
		return Ignored{}, fmt.Errorf("it names an object but no path; write %q for the whole object", text+":*")
	default:
		return ignore(object, path), nil
	}
	kind, name, named := strings.Cut(strings.TrimSpace(object), "/")
	served, known := catalog.Kind(spec.Kind(strings.ToLower(kind)))
	if !known {
		return Ignored{}, fmt.Errorf("there is no kind %q; write it as findings do, such as configmap or site.example.com", kind)
	}
	if !named {
		name = "*"
	}
	return ignore(string(served.Kind)+"/"+name, path), nil
}

// ignoredIn lists the paths that are ignored in an object.
func (h *History) ignoredIn(object string) (paths []*regexp.Regexp) {
	for _, ignored := range slices.Concat(alwaysIgnored, h.ignored) {
		if ignored.object.MatchString(object) {
			paths = append(paths, ignored.path)
		}
	}
	return paths
}
