package guest_test

import (
	"context"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	clientcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/cache"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/host/bubble"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const latency = 10 * time.Millisecond

var catalog = sync.OnceValues(func() (*rest.Catalog, error) { return rest.NewCatalog(nil) })

type world struct {
	guest.World
	t      *testing.T
	server *api.Server
}

// play runs body on the kernel's goroutine of a recorded run.
func play(t *testing.T, body func(*world)) {
	t.Helper()
	served, err := catalog()
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		k := sim.New(sim.Seed(1), &sim.Trace{})
		server := api.NewServer(k, &timing.Config{Latencies: timing.Latencies{Message: timing.Fixed(latency)}})
		w := &world{t: t, server: server, World: guest.World{
			Bubble: bubble.New(), Kernel: k, Store: server.Store, Catalog: served, Server: rest.New(k, server.Store, served),
		}}
		w.Bubble.Attach(k)
		// A reflector's back-off cannot be cancelled.
		t.Cleanup(func() { time.Sleep(2 * time.Minute) })
		body(w)
	})
}

func (w *world) run(d time.Duration) {
	w.t.Helper()
	if !w.Bubble.Run(w.Kernel.Elapsed()+d, 10_000) {
		w.t.Fatal("the run used up its budget")
	}
}

// events lists those of a kind, as "ACTOR MESSAGE".
func (w *world) events(kind spec.Event) (lines []string) {
	for _, e := range w.Kernel.Trace().Events {
		if e.Kind == sim.Kind(kind) {
			lines = append(lines, e.Actor+" "+e.Message())
		}
	}
	return lines
}

func (w *world) key(kind spec.Kind, name string) *api.Key {
	return w.Store.Key(w.Catalog.Scope(spec.Ref{Kind: kind, Name: name}))
}

type program struct {
	*guest.Transport
	*clientcore.CoreV1Client
	world   *world
	process *sim.Process
	client  *api.Client
}

func (w *world) program(name string) *program {
	process := w.Kernel.Process(name)
	p := &program{world: w, process: process, client: w.server.Client(process)}
	p.Transport = &guest.Transport{Life: guest.NewProcess(&w.World, name).NewLife(process.Thread(), p.client)}
	p.CoreV1Client = clientcore.NewForConfigOrDie(guest.Config(p.Transport, name))
	w.t.Cleanup(func() {
		if p.Life.Context().Err() == nil {
			p.Life.End()
		}
	})
	return p
}

func (p *program) start(main func(context.Context)) {
	p.process.Thread().At(0, func() { p.Life.Go(func() { main(p.Life.Context()) }) })
}

// inform starts an informer, and returns what gives the names in its cache.
func (p *program) inform(resource string, object runtime.Object, selector string) func() map[string]bool {
	store, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(p.RESTClient(), resource, "", fields.ParseSelectorOrDie(selector)),
		ObjectType:    object, Handler: cache.ResourceEventHandlerFuncs{},
	})
	p.start(informer.RunWithContext)
	return func() map[string]bool {
		names := map[string]bool{}
		for _, key := range store.ListKeys() {
			names[strings.TrimPrefix(key, "default/")] = true
		}
		return names
	}
}

func (p *program) createPod(name, node string) error {
	_, err := p.Pods("default").Create(context.Background(), &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       corev1.PodSpec{NodeName: node, Containers: []corev1.Container{{Name: "main", Image: "app"}}},
	}, metav1.CreateOptions{})
	return err
}

// do runs main for long enough to make a few requests, and returns its error.
func (p *program) do(main func(context.Context) error) error {
	err := context.DeadlineExceeded
	p.start(func(ctx context.Context) { err = main(ctx) })
	p.world.run(10 * latency)
	return err
}

func (p *program) mustCreatePod(name, node string) {
	p.world.t.Helper()
	equal(p.world.t, "creating "+name, p.do(func(context.Context) error { return p.createPod(name, node) }), nil)
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
