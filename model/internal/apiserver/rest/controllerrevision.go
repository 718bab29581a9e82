package rest

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var controllerRevisionKind = traits{
	model: modelOf[*appsv1.ControllerRevision, *api.ControllerRevision, spec.Other]{
		kind: spec.KindControllerRevision, blank: func() *api.ControllerRevision { return &api.ControllerRevision{} },
		report: (*Server).reportRevision, absorb: absorbRevision,
	},
}

// revisionData is the strategic merge patch that restores a revision's template.
type revisionData struct {
	Spec struct {
		Template struct {
			Patch string `json:"$patch"`
			*corev1.PodTemplateSpec
		} `json:"template"`
	} `json:"spec"`
}

func (s *Server) reportRevision(out *appsv1.ControllerRevision, r *api.ControllerRevision) {
	out.Revision = int64(r.Revision)
	if r.Template != nil && len(out.Data.Raw) == 0 {
		var data revisionData
		data.Spec.Template.Patch, data.Spec.Template.PodTemplateSpec = "replace", s.template(r.Template)
		out.Data.Raw = encode(data)
	}
}

func absorbRevision(s *Server, r *api.ControllerRevision, in *appsv1.ControllerRevision, was *api.ControllerRevision) {
	r.Revision = int(in.Revision)
	switch owner := metav1.GetControllerOf(in); {
	case was != nil:
		r.Template = was.Template
	case s.real != nil && owner != nil && owner.Kind == "DaemonSet":
		r.Template = s.daemonTemplate(in)
	}
}

// daemonTemplate is what a DaemonSet's template would be if a revision were restored, or nil if it cannot be.
func (s *Server) daemonTemplate(in *appsv1.ControllerRevision) *api.Template {
	var set appsv1.DaemonSet
	err := decodeJSON(in.Data.Raw, &set)
	if err != nil {
		return nil
	}
	set.SetGroupVersionKind(appsv1.SchemeGroupVersion.WithKind("DaemonSet"))
	set.Name, set.Namespace, set.Spec.Selector = metav1.GetControllerOf(in).Name, in.Namespace, metav1.SetAsLabelSelector(set.Spec.Template.Labels)
	declared, err := spec.FromManifest(encode(&set))
	if err != nil {
		return nil
	}
	return recoverTemplate(api.As[*api.DaemonSet](s.store.Build(declared)).Spec.Template, set.Spec.Template.Annotations)
}
