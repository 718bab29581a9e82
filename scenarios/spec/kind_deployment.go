package spec

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Strategy is how a Deployment replaces its pods.
type Strategy string

// The strategies.
const (
	RollingUpdate Strategy = "RollingUpdate"
	Recreate      Strategy = "Recreate"
)

// Deployment rolls its pods from one template to the next.
type Deployment struct {
	Workload
	Strategy                 Strategy
	MaxSurge, MaxUnavailable intstr.IntOrString
	Paused                   bool
	RevisionHistoryLimit     int
	// History holds the templates of earlier revisions, oldest first.
	History []Template
}

// Ref implements [Object].
func (d Deployment) Ref() Ref { return Ref{KindDeployment, d.Namespace, d.Name} }

var deploymentKind = describe(kindForm{
	kind: KindDeployment, resource: Deployments, spellings: []string{"deploy", "deployment.apps", "deployments.apps", "deploy.apps"},
	phrase: "a deployment", list: "deployments", workload: true,
	fields: deploymentFields, wants: deploymentWants, build: buildDeployment,
	apiKind: "Deployment", apiVersions: []string{"apps/v1", "apps/v1beta2", appsV1beta1, extensionsV1beta1},
	convert: decoding((*conversion).deployment),
})

var deploymentFields = slices.Concat(workloadFields, objectTable{
	settable[SetStrategy]("strategy", "How pods are replaced", keywordValue("strategy", RollingUpdate, Recreate),
		func(f *objectForm) *Strategy { return &f.strategy }),
	settable[SetMaxSurge]("maxSurge", "How far above replicas a rollout may go", boundValue,
		func(f *objectForm) *intstr.IntOrString { return &f.maxSurge }),
	settable[SetMaxUnavailable]("maxUnavailable", "How far below replicas a rollout may go", boundValue,
		func(f *objectForm) *intstr.IntOrString { return &f.maxUnavailable }),
	settable[SetPaused]("paused", "Holds rollouts", boolValue, func(f *objectForm) *bool { return &f.paused }),
	settable[SetRevisionHistoryLimit]("revisionHistoryLimit", "How many old ReplicaSets are kept", countValue,
		func(f *objectForm) *int { return &f.historyLimit }),
	fixed("history", "The templates of earlier revisions, oldest first",
		listOf(slices.Concat(templateFields, objectTable{labelsField}).given().codec("a revision", blankObject)),
		func(f *objectForm) *[]objectForm { return &f.history }),
})

var deploymentWants = slices.Concat(workloadWants, table[[]Want]{
	{name: string(FieldRevisions), help: "Spec replicas by revision", schema: mappingOf(countValue.schema), read: readWantRevisions},
	{name: string(FieldScaleWrites), help: "[revision, replicas] for each ReplicaSet created or resized",
		schema: oneOrMany(oneOrMany(countValue.schema)), read: readWantScaleWrites},
})

func buildDeployment(r *reader, f objectForm, m record) []Object {
	w := buildWorkload(r, f, m)
	r.checkBounds(f, m)
	history := mapped(f.history, func(old objectForm) Template { return old.podTemplate(w.Template.Labels) })
	return []Object{Deployment{w, f.strategy, f.maxSurge, f.maxUnavailable, f.paused, f.historyLimit, history}}
}

// checkBounds stands for ValidateDeploymentStrategy. m gives the fields that led to
// the form's values.
func (r *reader) checkBounds(form objectForm, m record) {
	amount := func(bound intstr.IntOrString) int {
		n, _ := strconv.Atoi(strings.TrimSuffix(bound.String(), "%"))
		return n
	}
	given := m.get("maxUnavailable")
	if given == nil {
		given = m.get("maxSurge")
	}
	switch {
	case given == nil:
	case form.strategy == Recreate:
		r.fail(given, "maxSurge and maxUnavailable are for the strategy RollingUpdate, not Recreate")
	case form.maxUnavailable.Type == intstr.String && amount(form.maxUnavailable) > 100:
		r.fail(given, "maxUnavailable cannot be above 100%%")
	case amount(form.maxSurge) == 0 && amount(form.maxUnavailable) == 0:
		r.fail(given, "maxSurge and maxUnavailable cannot both be 0, or a rollout could take no step")
	}
}

func (d Deployment) flatten(f *objectForm) {
	f.setWorkload(d.Workload)
	f.strategy, f.paused, f.historyLimit = d.Strategy, d.Paused, d.RevisionHistoryLimit
	if d.Strategy != Recreate {
		f.maxSurge, f.maxUnavailable = d.MaxSurge, d.MaxUnavailable
	}
	f.history = mapped(d.History, func(t Template) objectForm {
		old := objectForm{template: t}
		old.setLabels(t.Labels, d.Template.Labels)
		return old
	})
}

func (c *conversion) deployment(o *kubeObject[appsv1.DeploymentSpec, unreadStatus]) Object {
	const defaultDeadline = 600
	spec := &o.Spec
	step, history := intstr.FromString("25%"), 10
	switch c.apiVersion {
	case extensionsV1beta1:
		step, history = intstr.FromInt32(1), math.MaxInt32
	case appsV1beta1:
		history = 2
	}
	c.skip("progressDeadlineSeconds", spec.ProgressDeadlineSeconds != nil && *spec.ProgressDeadlineSeconds != defaultDeadline)
	rolling := cmp.Or(spec.Strategy.RollingUpdate, &appsv1.RollingUpdateDeployment{})
	const path = "spec.strategy.rollingUpdate"
	d := Deployment{
		Workload: c.workload(&o.Metadata, &appsv1.ReplicaSetSpec{
			Replicas: spec.Replicas, MinReadySeconds: spec.MinReadySeconds, Selector: spec.Selector, Template: spec.Template,
		}),
		Strategy:             Strategy(c.keyword("spec.strategy.type", string(spec.Strategy.Type), string(RollingUpdate), string(Recreate))),
		MaxSurge:             *cmp.Or(rolling.MaxSurge, &step),
		MaxUnavailable:       *cmp.Or(rolling.MaxUnavailable, &step),
		Paused:               spec.Paused,
		RevisionHistoryLimit: bounded(c.kubeDocument, "spec.revisionHistoryLimit", spec.RevisionHistoryLimit, history, math.MaxInt32),
	}
	surge, unavailable := c.rollingStep(path+".maxSurge", d.MaxSurge), c.rollingStep(path+".maxUnavailable", d.MaxUnavailable)
	switch {
	case d.Strategy == Recreate && spec.Strategy.RollingUpdate != nil:
		c.flaw(path, "rollingUpdate cannot go with the strategy Recreate")
	case surge == 0 && unavailable == 0:
		c.flaw(path, "maxSurge and maxUnavailable cannot both be 0")
	case d.MaxUnavailable.Type == intstr.String && unavailable > 100:
		c.flaw(path+".maxUnavailable", "maxUnavailable cannot be more than 100%%")
	}
	return d
}
