package cluster

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/scenarios/spec"
)

// subjectOf is the object of a step's event.
func subjectOf(action spec.Action) string {
	switch a := action.(type) {
	case spec.Create:
		return a.Object.Ref().String()
	case spec.Set:
		return a.Target.Ref.String()
	case spec.Delete:
		return a.Target.Ref.String()
	case spec.Rollback:
		return a.Deployment.String()
	case spec.Apply:
		if len(a.Objects) == 1 {
			return a.Objects[0].Ref().String()
		}
		return "manifests"
	case spec.Expect:
		return a.Object.String()
	case spec.Disruption:
		return string(a.Target)
	case spec.Fail:
		return string(a.Process)
	case spec.Crash:
		return a.Pods.Ref.String()
	case spec.Drop:
		return string(a.Feed)
	case spec.Stale:
		return string(a.Feed)
	case spec.Corrupt:
		return a.Pod.String()
	}
	return ""
}

// stepNote describes a step.
type stepNote struct{ action spec.Action }

func (n stepNote) String() string {
	subject, span := subjectOf(n.action), spec.FormatDuration
	switch a := n.action.(type) {
	case spec.Create:
		return "creates " + subject
	case spec.Set:
		return "sets " + describeChanges(a.Changes) + " on " + describeSelection(a.Target)
	case spec.Delete:
		if a.Force {
			return "deletes " + describeSelection(a.Target) + " by force"
		}
		return "deletes " + describeSelection(a.Target)
	case spec.Rollback:
		return "rolls back " + subject
	case spec.Apply:
		return "applies " + cmp.Or(a.Path, subject)
	case spec.Expect:
		return "examines " + subject
	case spec.Disruption:
		if a.Kind == spec.VerbOutage {
			return "takes the API server down for " + span(a.For)
		}
		return fmt.Sprintf("%ss %s for %s", a.Kind, subject, span(a.For))
	case spec.Fail:
		kind := strings.Join(strings.Fields(annotate.Count(a.Count, fmt.Sprintf("%s %s request", a.Resource, a.Request))), " ")
		if a.Applied {
			return "loses the replies to the next " + kind + " of " + subject
		}
		return "fails the next " + kind + " of " + subject
	case spec.Crash:
		return "crashes " + describeSelection(a.Pods)
	case spec.Drop:
		return fmt.Sprintf("drops the next %s of %s, as a healthy API server never would", annotate.Count(a.Count, string(a.Event)+" event"), subject)
	case spec.Stale:
		return fmt.Sprintf("serves %s from a replica %s behind, for %s", subject, span(a.By), span(a.For))
	case spec.Corrupt:
		return "makes the manifest of " + subject + " unparsable for " + span(a.For)
	}
	return string(n.action.Verb())
}

func describeSelection(s spec.Selection) string {
	which := "oldest"
	if s.Newest {
		which = "newest"
	}
	switch s.Count {
	case 0:
		return s.Ref.String()
	case 1:
		return fmt.Sprintf("the %s pod of %s", which, s.Ref)
	}
	return fmt.Sprintf("the %d %s pods of %s", s.Count, which, s.Ref)
}

func describeChanges(changes []spec.Change) string {
	var parts []string
	for _, change := range changes {
		switch c := change.(type) {
		case spec.SetImage:
			parts = append(parts, "image "+string(c))
		case spec.SetReplicas:
			parts = append(parts, fmt.Sprintf("replicas %d", c))
		case spec.SetPaused:
			parts = append(parts, fmt.Sprintf("paused %t", c))
		case spec.SetLabels:
			parts = append(parts, "labels {"+labels.Set(c).String()+"}")
		default:
			parts = append(parts, strings.ToLower(strings.TrimPrefix(reflect.TypeOf(c).Name(), "Set")))
		}
	}
	return strings.Join(parts, ", ")
}
