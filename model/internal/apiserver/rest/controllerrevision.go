package rest

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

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
	if r.Template != nil {
		var data revisionData
		data.Spec.Template.Patch, data.Spec.Template.PodTemplateSpec = "replace", s.template(r.Template)
		out.Data.Raw = encode(data)
	}
}

func absorbRevision(_ *Server, r *api.ControllerRevision, in *appsv1.ControllerRevision, was *api.ControllerRevision) {
	r.Revision = int(in.Revision)
	if was != nil {
		r.Template = was.Template
	}
}
