package controlplane

import (
	"context"
	"math/rand"
	"net/http"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/informers"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/metadata/metadatainformer"
	"k8s.io/controller-manager/pkg/informerfactory"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/scenarios/spec"
)

// informerSet is the informers that one life runs, on that life's feeds.
type informerSet struct {
	life *life
	// typed and all are nil until an informer is asked for. all adds the metadata of custom kinds.
	typed informers.SharedInformerFactory
	all   informerfactory.InformerFactory
	// wanted holds a token while an informer may be waiting to be started.
	wanted chan struct{}
	// caches has one for each informer that has made a request, and whose feed faults can name.
	caches []api.Cache
}

// setFor is where a controller's informer of a resource belongs.
func (l *life) setFor(resource spec.Resource) *informerSet {
	set := l.plane.shared
	if controller.Isolated(l.plane.Scenario, l.process.name, resource) {
		set = l.own
	}
	if set.typed == nil {
		set.openAsManager()
	}
	return set
}

// watching is the factory from which a controller must take its informer of a resource.
func (l *life) watching(resource spec.Resource) informers.SharedInformerFactory {
	return l.setFor(resource).typed
}

func (l *life) pods() coreinformers.PodInformer   { return l.watching(spec.Pods).Core().V1().Pods() }
func (l *life) nodes() coreinformers.NodeInformer { return l.watching(spec.Nodes).Core().V1().Nodes() }

// openAsManager stands for CreateControllerContext.
func (s *informerSet) openAsManager() {
	p := s.life.plane
	limits := p.config.Generic.ClientConnection
	resync := p.resync(p.Settings.ControllerResync)
	podResync := map[metav1.Object]time.Duration{&corev1.Pod{}: p.resync(p.Settings.PodResync)}
	client := kubernetes.NewForConfigOrDie(s.life.config(s.transport(), limits.QPS, limits.Burst))
	s.open(informers.NewSharedInformerFactoryWithOptions(client, resync,
		informers.WithCustomResyncConfig(podResync), informers.WithTransform(s.transform)), resync)
}

func (s *informerSet) transform(item any) (any, error) {
	switch object := item.(type) {
	case *corev1.Pod:
		s.life.plane.ages.backdate(object, s.life.process.host.Config.WarmingUp)
	case *batchv1.Job:
		s.life.extendDeadline(object)
	}
	return dropManagedFields(item)
}

func (s *informerSet) open(typed informers.SharedInformerFactory, resync time.Duration) {
	limits := s.life.plane.config.Generic.ClientConnection
	client := metadata.NewForConfigOrDie(s.life.config(s.transport(), limits.QPS, limits.Burst))
	s.typed = typed
	s.all = informerfactory.NewInformerFactory(typed, metadatainformer.NewSharedInformerFactory(client, resync))
}

// resync draws a period. Never, as today's eras have it, stands for upstream's 12 to 24 hours.
func (p *plane) resync(setting spec.Timing) time.Duration {
	if setting.Max == spec.Never {
		least := p.config.Generic.MinResyncPeriod.Duration
		setting = spec.Timing{Min: least, Max: 2 * least}
	}
	return setting.Min + time.Duration(rand.Int63n(int64(setting.Max-setting.Min)+1))
}

func dropManagedFields(item any) (any, error) {
	if object, ok := item.(metav1.Object); ok && object.GetManagedFields() != nil {
		object.SetManagedFields(nil)
	}
	return item, nil
}

// startInformers has every informer that the life has asked for started by its owner.
func (l *life) startInformers() {
	l.own.want()
	if l.plane.shared != nil {
		l.plane.shared.want()
	}
}

func (s *informerSet) want() {
	select {
	case s.wanted <- struct{}{}:
	default:
	}
}

// serve starts informers on a goroutine of their owner, so that they share its fate.
func (s *informerSet) serve(ctx context.Context) {
	for range s.wanted {
		if s.all != nil {
			s.all.Start(ctx.Done())
		}
	}
}

func (s *informerSet) transport() http.RoundTripper {
	return &guest.Transport{Life: s.life.Life.Life, Route: s.route, Heartbeat: isHeartbeat}
}

func isHeartbeat(r *rest.Request) bool { return r.Resource == spec.Leases }

func (s *informerSet) route(r *rest.Request) guest.Source {
	feed := s.life.process.feed(r.Resource)
	known := slices.ContainsFunc(s.caches, func(c api.Cache) bool { return c.Topic().Kind == r.Ref.Kind })
	// A lease is always about to change, so its cache cannot be said to converge.
	if !known && !feed.Hidden && !isHeartbeat(r) {
		s.caches = append(s.caches, s.cacheOf(feed, r))
	}
	return guest.Source{Feed: feed}
}

// feed hides what the scheduler watches for its plugins' sake, of which there is much.
func (p *process) feed(resource spec.Resource) *api.Feed {
	if p.name != spec.Scheduler || slices.Contains(spec.Feeds(p.name), resource) {
		return p.host.Feed(resource)
	}
	if p.hidden == nil {
		p.hidden = map[spec.Resource]*api.Feed{}
	}
	if p.hidden[resource] == nil {
		p.hidden[resource] = p.host.Client.Feed(string(resource))
		p.hidden[resource].Hidden = true
	}
	return p.hidden[resource]
}

func resourceOf(kind rest.Kind) schema.GroupVersionResource {
	return kind.GVK.GroupVersion().WithResource(string(kind.Resource))
}
