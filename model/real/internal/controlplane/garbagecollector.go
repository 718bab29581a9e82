package controlplane

import (
	"context"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/metadata"
	"k8s.io/kubernetes/pkg/controller/garbagecollector"

	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/scenarios/spec"
)

// discoveryPeriod is how often the collector looks for new resources.
const discoveryPeriod = 30 * time.Second

func buildGarbageCollector(ctx context.Context, l *life) (runner, error) {
	limits := l.plane.config.Generic.ClientConnection
	// Each deletion takes two requests, so upstream doubles the rate.
	objects := metadata.NewForConfigOrDie(l.config(l.transport(), 2*limits.QPS, limits.Burst))
	mapper, started := mapperOf(l.Catalog), make(chan struct{})
	close(started)
	graph := garbagecollector.NewDependencyGraphBuilder(ctx, objects, mapper, garbagecollector.DefaultIgnoredResources(), monitors{l}, started)
	c, err := garbagecollector.NewComposedGarbageCollector(ctx, l.client(), objects, mapper, graph)
	if err != nil {
		return nil, err
	}
	toDelete, toOrphan, _ := graph.GetGraphResources()
	observe(l, toDelete)
	observe(l, toOrphan)
	// Sync starts the goroutines that take events from shared informers, which must not be paused with the workers.
	go c.Sync(ctx, l.plane.inhabited(), discoveryPeriod)
	return func(ctx context.Context) {
		c.Run(ctx, int(l.plane.config.GarbageCollectorController.ConcurrentGCSyncs), discoveryPeriod)
	}, nil
}

// monitors gives the collector each informer from the set that it belongs in.
type monitors struct{ life *life }

func (m monitors) ForResource(resource schema.GroupVersionResource) (informers.GenericInformer, error) {
	return m.life.setFor(spec.Resource(resource.Resource)).all.ForResource(resource)
}

func (m monitors) Start(<-chan struct{}) { m.life.startInformers() }

// inhabited is discovery, less the resources that can have no object in this run. The
// collector would watch every one of them.
func (p *plane) inhabited() discovery.ServerResourcesInterface {
	kinds := append([]spec.Kind{spec.KindPod, spec.KindNode}, p.survey.kinds...)
	if p.survey.nodeDeletes {
		kinds = append(kinds, kindLease)
	}
	var found resourceLists
	for _, kind := range p.Catalog.Kinds() {
		if slices.Contains(kinds, kind.Kind) {
			found.lists = append(found.lists, &metav1.APIResourceList{
				GroupVersion: kind.GVK.GroupVersion().String(),
				APIResources: []metav1.APIResource{{Name: string(kind.Resource), Verbs: metav1.Verbs{"delete", "list", "watch"}}},
			})
		}
	}
	return found
}

// resourceLists answers the one question that the collector asks of discovery.
type resourceLists struct {
	discovery.ServerResourcesInterface
	lists []*metav1.APIResourceList
}

func (r resourceLists) ServerPreferredResources() ([]*metav1.APIResourceList, error) {
	return r.lists, nil
}

// fixedMapper maps the kinds that are served, which never change.
type fixedMapper struct{ meta.RESTMapper }

func (fixedMapper) Reset() {}

func mapperOf(catalog *rest.Catalog) fixedMapper {
	var versions []schema.GroupVersion
	for _, kind := range catalog.Kinds() {
		if !slices.Contains(versions, kind.GVK.GroupVersion()) {
			versions = append(versions, kind.GVK.GroupVersion())
		}
	}
	mapper := meta.NewDefaultRESTMapper(versions)
	for _, kind := range catalog.Kinds() {
		scope := meta.RESTScopeRoot
		if kind.Namespaced {
			scope = meta.RESTScopeNamespace
		}
		mapper.AddSpecific(kind.GVK, resourceOf(kind), kind.GVK.GroupVersion().WithResource(strings.ToLower(kind.GVK.Kind)), scope)
	}
	return fixedMapper{mapper}
}
