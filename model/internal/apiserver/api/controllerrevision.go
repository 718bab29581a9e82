package api

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"

	"example.com/simrun/scenarios/spec"
)

// RevisionLabel says which revision a pod of a StatefulSet or a DaemonSet was made from.
const RevisionLabel = appsv1.ControllerRevisionHashLabelKey

// ControllerRevision is a template that a StatefulSet or a DaemonSet has had.
type ControllerRevision struct {
	Meta
	// Template never changes. It is nil unless a model made the revision, or the real engine's DaemonSet controller.
	Template *Template
	// Revision rises when the owner returns to this template.
	Revision int
}

// Clone implements [Object].
func (r *ControllerRevision) Clone() Object { return Copy(r) }

func (r *ControllerRevision) replicas() int { return 0 }

func (r *ControllerRevision) sameSpec(Object) bool { return true }

func (r *ControllerRevision) takeSpec(Object) {}

func (r *ControllerRevision) set(spec.Change) {}

func (r *ControllerRevision) describe() string { return fmt.Sprintf("revision %d", r.Revision) }

func (r *ControllerRevision) describeUpdate(Object) string { return "" }
