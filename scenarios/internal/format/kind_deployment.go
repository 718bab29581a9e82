package format

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/spec"
)

var deploymentKind = describe(kindForm{
	kind: spec.KindDeployment, resource: spec.Deployments, spellings: []string{"deploy", "deployment.apps", "deployments.apps", "deploy.apps"},
	phrase: "a deployment", list: "deployments", workload: true,
	fields: deploymentFields, wants: deploymentWants, build: buildDeployment, checkSet: checkingAfter((*reader).checkBounds),
	flatten: flattening(flattenDeployment),
})

var deploymentFields = slices.Concat(workloadFields, objectTable{
	settable[spec.SetStrategy]("strategy", "How pods are replaced", codec.Keyword("strategy", spec.RollingUpdate, spec.Recreate),
		func(f *objectForm) *spec.Strategy { return &f.strategy }),
	settable[spec.SetMaxSurge]("maxSurge", "How far above replicas a rollout may go", codec.Bound,
		func(f *objectForm) *intstr.IntOrString { return &f.maxSurge }),
	settable[spec.SetMaxUnavailable]("maxUnavailable", "How far below replicas a rollout may go", codec.Bound,
		func(f *objectForm) *intstr.IntOrString { return &f.maxUnavailable }),
	settable[spec.SetPaused]("paused", "Holds rollouts", codec.Bool, func(f *objectForm) *bool { return &f.paused }),
	historyLimitField,
	settable[spec.SetProgressDeadlineSeconds]("progressDeadlineSeconds", "How long a rollout may stand still before it counts as failed", codec.Ordinal,
		func(f *objectForm) *int { return &f.progressDeadline }),
	fixed("history", "The templates of earlier revisions, oldest first",
		codec.ListOf(slices.Concat(templateFields, objectTable{nodeNameField, labelsField}).given().Codec("a revision", blankObject)),
		func(f *objectForm) *[]objectForm { return &f.history }),
})

var deploymentWants = slices.Concat(workloadWants, codec.Table[[]spec.Want]{
	{Name: string(spec.FieldRevisions), Help: "Spec replicas by revision", Schema: codec.MappingOf(amountValue.Schema), Read: readWantRevisions},
	{Name: string(spec.FieldScaleWrites), Help: "[revision, replicas] for each ReplicaSet created or resized",
		Schema: codec.OneOrMany(codec.OneOrMany(codec.Count.Schema)), Read: readWantScaleWrites},
})

func buildDeployment(r *reader, f objectForm, m codec.Record) []spec.Object {
	w := buildWorkload(r, f, m)
	r.checkBounds(f, m)
	history := lists.Map(f.history, func(old objectForm) spec.Template { return old.podTemplate(w.Template.Labels) })
	if f.progressDeadline == spec.DefaultProgressDeadlineSeconds {
		f.progressDeadline = 0
	}
	return []spec.Object{spec.Deployment{
		Workload: w, Strategy: f.strategy, MaxSurge: f.maxSurge, MaxUnavailable: f.maxUnavailable,
		Paused: f.paused, RevisionHistoryLimit: f.historyLimit, History: history, ProgressDeadlineSeconds: f.progressDeadline,
	}}
}

// checkBounds stands for ValidateDeploymentStrategy. m gives the fields that led to
// the form's values.
func (r *reader) checkBounds(form objectForm, m codec.Record) {
	given := m.Get("maxUnavailable")
	if given == nil {
		given = m.Get("maxSurge")
	}
	switch {
	case given == nil:
	case form.strategy == spec.Recreate:
		r.Fail(given, "maxSurge and maxUnavailable are for the strategy RollingUpdate, not Recreate")
	case form.maxUnavailable.Type == intstr.String && amountOf(form.maxUnavailable) > 100:
		r.Fail(given, "maxUnavailable cannot be above 100%%")
	case amountOf(form.maxSurge) == 0 && amountOf(form.maxUnavailable) == 0:
		r.Fail(given, "maxSurge and maxUnavailable cannot both be 0, or a rollout could take no step")
	}
}

func flattenDeployment(d spec.Deployment, f *objectForm) {
	f.setWorkload(d.Workload)
	f.strategy, f.paused, f.historyLimit = d.Strategy, d.Paused, d.RevisionHistoryLimit
	f.progressDeadline = cmp.Or(d.ProgressDeadlineSeconds, spec.DefaultProgressDeadlineSeconds)
	if d.Strategy != spec.Recreate {
		f.maxSurge, f.maxUnavailable = d.MaxSurge, d.MaxUnavailable
	}
	f.history = lists.Map(d.History, func(t spec.Template) objectForm {
		var old objectForm
		old.setTemplate(t)
		old.setLabels(t.Labels, d.Template.Labels)
		return old
	})
}
