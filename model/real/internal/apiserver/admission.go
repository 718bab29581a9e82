package apiserver

import (
	"context"
	"slices"

	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/tools/cache"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/apis/core"
	systemclasses "k8s.io/kubernetes/pkg/apis/scheduling/v1"
	"k8s.io/kubernetes/plugin/pkg/admission/defaulttolerationseconds"
	"k8s.io/kubernetes/plugin/pkg/admission/nodetaint"
	"k8s.io/kubernetes/plugin/pkg/admission/priority"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
)

// plugins are the admission plugins whose work the controllers rely on.
type plugins struct {
	chain interface {
		admission.MutationInterface
		admission.ValidationInterface
	}
	// classes is the Priority plugin's cache. No informer runs: it is filled from the store.
	classes cache.Indexer
	server  *rest.Server
	store   *api.Store
}

func newAdmission() *plugins {
	factory := informers.NewSharedInformerFactory(nil, 0)
	priorities := priority.NewPlugin()
	priorities.SetExternalKubeInformerFactory(factory)
	tolerations := defaulttolerationseconds.NewDefaultTolerationSeconds()
	tolerations.InspectFeatureGates(utilfeature.DefaultFeatureGate)
	return &plugins{
		chain:   admission.NewChainHandler(nodetaint.NewPlugin(), priorities, tolerations), // in upstream's order
		classes: factory.Scheduling().V1().PriorityClasses().Informer().GetIndexer(),
	}
}

func (p *plugins) admit(ctx context.Context, write admission.Attributes) error {
	if kind := write.GetKind().Kind; write.GetSubresource() == "" && (kind == "Pod" || kind == "PriorityClass") {
		err := p.classes.Replace(p.priorityClasses(), "")
		if err != nil {
			return err
		}
	}
	if pod, ok := write.GetObject().(*core.Pod); ok && write.GetOperation() == admission.Create {
		nameAccount(pod)
	}
	return p.chain.Admit(ctx, write, admission.NewObjectInterfacesFromScheme(legacyscheme.Scheme))
}

// nameAccount does the one part of the ServiceAccount plugin's work without which a
// pod would be invalid: a token in a volume needs an account.
func nameAccount(pod *core.Pod) {
	isToken := func(source core.VolumeProjection) bool { return source.ServiceAccountToken != nil }
	hasToken := func(v core.Volume) bool {
		return v.Projected != nil && slices.ContainsFunc(v.Projected.Sources, isToken)
	}
	if pod.Spec.ServiceAccountName == "" && slices.ContainsFunc(pod.Spec.Volumes, hasToken) {
		pod.Spec.ServiceAccountName, pod.Spec.DeprecatedServiceAccount = "default", "default" //nolint:staticcheck // Defaulting keeps the two equal.
	}
}

func (p *plugins) validate(ctx context.Context, write admission.Attributes) error {
	return p.chain.Validate(ctx, write, admission.NewObjectInterfacesFromScheme(legacyscheme.Scheme))
}

// priorityClasses lists the two system classes, which are not stored, and the stored ones.
func (p *plugins) priorityClasses() (classes []any) {
	for _, class := range systemclasses.SystemPriorityClasses() {
		legacyscheme.Scheme.Default(class)
		classes = append(classes, class)
	}
	kind := rest.KindOf(schema.GroupKind{Group: schedulingv1.GroupName, Kind: "PriorityClass"})
	for _, class := range p.store.Topic(kind).List().Items {
		classes = append(classes, p.server.Typed(class))
	}
	return classes
}
