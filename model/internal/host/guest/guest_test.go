package guest_test

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/go/packages"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clientcore "k8s.io/client-go/kubernetes/typed/core/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

type names = map[string]bool

// feedAll gives a program one feed for everything.
func feedAll(p *program) *api.Feed {
	feed := p.client.Feed("all")
	p.Route = func(*rest.Request) guest.Source { return guest.Source{Feed: feed} }
	return feed
}

func TestTheCallerChoosesEachFeedAndTopic(t *testing.T) {
	play(t, func(w *world) {
		kubelet, user := w.program("kubelet"), w.program("user")
		pods, hidden := kubelet.client.Feed("api"), kubelet.client.Feed("other")
		hidden.Hidden = true
		kubelet.Route = func(r *rest.Request) guest.Source {
			if r.Ref.Kind == spec.KindPod {
				return guest.Source{Feed: pods, Topic: w.Store.PodsOn("a")}
			}
			return guest.Source{Feed: hidden, Topic: w.Store.Only(w.key("configmap", "mine"))}
		}
		cached := kubelet.inform("pods", &corev1.Pod{}, "spec.nodeName=a")
		configs := kubelet.inform("configmaps", &corev1.ConfigMap{}, "metadata.name=mine")
		user.mustCreatePod("first", "a")
		equal(t, "pods", cached(), names{"first": true})

		pods.Wire.Pause()
		user.mustCreatePod("elsewhere", "b")
		equal(t, "current after a change to another topic", kubelet.Life.Current(), true)
		user.mustCreatePod("second", "a")
		equal(t, "current while delayed", kubelet.Life.Current(), false)
		equal(t, "what it has been told of the second", kubelet.Life.Cached(w.key(spec.KindPod, "second")), nil)
		equal(t, "creating", user.do(func(ctx context.Context) error {
			_, err := user.ConfigMaps("default").Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "mine"}}, metav1.CreateOptions{})
			return err
		}), nil)
		equal(t, "the other feed", configs(), names{"mine": true})

		pods.Wire.Resume()
		w.run(time.Second)
		equal(t, "pods", cached(), names{"first": true, "second": true})
		equal(t, "lists in the trace", w.events(spec.InformerListed), []string{"kubelet fills its cache of pods"})
		for _, b := range w.Kernel.Trace().Beliefs {
			if b.Subject != "pod/first" && b.Subject != "pod/second" {
				t.Errorf("the timeline has %+v", b)
			}
		}
		equal(t, "beliefs and truths", len(w.Kernel.Trace().Beliefs), 4)
	})
}

func TestARelistFindsWhatLeftANarrowTopic(t *testing.T) {
	play(t, func(w *world) {
		kubelet, user := w.program("kubelet"), w.program("user")
		feed := kubelet.client.Feed("api")
		kubelet.Route = func(*rest.Request) guest.Source {
			return guest.Source{Feed: feed, Topic: w.Store.PodsOn("a"), Unpainted: true}
		}
		cached := kubelet.inform("pods", &corev1.Pod{}, "spec.nodeName=a")
		user.mustCreatePod("web", "a")
		feed.SetDisconnected(true)
		equal(t, "deleting", user.do(func(ctx context.Context) error {
			return user.Pods("default").Delete(ctx, "web", *metav1.NewDeleteOptions(0))
		}), nil)
		equal(t, "pods while disconnected", cached(), names{"web": true})
		feed.SetDisconnected(false)
		w.run(time.Minute)
		equal(t, "pods", cached(), names{})
		equal(t, "tombstones", w.events(spec.InformerTombstone), []string{"kubelet finds that pod/web went unseen"})
		equal(t, "beliefs of an unpainted source", w.Kernel.Trace().Beliefs, nil)
	})
}

func TestABookmarkSaysHowFarAWatchHasGot(t *testing.T) {
	play(t, func(w *world) {
		w.Bookmarks = time.Minute
		p := w.program("manager")
		feedAll(p)
		var versions []string
		p.start(func(ctx context.Context) {
			stream, err := p.ConfigMaps("").Watch(ctx, metav1.ListOptions{AllowWatchBookmarks: true, ResourceVersion: "1"})
			if err != nil {
				t.Error(err)
				return
			}
			for event := range stream.ResultChan() {
				if mark, ok := event.Object.(*corev1.ConfigMap); ok {
					versions = append(versions, mark.ResourceVersion)
				}
			}
		})
		w.run(90 * time.Second)
		p.mustCreatePod("of-another-kind", "")
		w.run(time.Minute)
		equal(t, "bookmarks", versions, []string{"1", "2"})
		w.server.SetOutage(true)
		w.run(time.Minute)
		equal(t, "the next step of a broken watch", w.Kernel.Due(), sim.Never)
	})
}

func TestControllersShareInformersAndWriteAsThemselves(t *testing.T) {
	play(t, func(w *world) {
		manager, first, second := w.program("manager"), w.program("first"), w.program("second")
		feedAll(manager)
		manager.inform("pods", &corev1.Pod{}, "")
		owner := w.key(spec.KindPod, "owner")
		second.Basis = func(*rest.Request) api.Object { return manager.Life.Cached(owner) }
		var authors []api.Author
		w.Store.Observe(func(by api.Author, _ *api.Change) { authors = append(authors, by) })
		first.mustCreatePod("owner", "")
		first.client.Inject(&api.Failure{Fail: spec.Fail{Count: 1}})
		second.mustCreatePod("child", "")
		equal(t, "authors", authors, []api.Author{{Name: "first"}, {Name: "second", Basis: w.Store.Get(owner)}})

		create := func(context.Context) error { return first.createPod("child", "") }
		equal(t, "an injected failure", apierrors.IsInternalError(first.do(create)), true)
		equal(t, "a refusal", apierrors.IsAlreadyExists(first.do(create)), true)
		sited := regexp.MustCompile(`^first .*create.* \(harness_test\.go:\d+\)$`)
		failures := w.events(spec.APIFailed)
		if len(failures) != 2 || !sited.MatchString(failures[0]) || !sited.MatchString(failures[1]) {
			t.Errorf("the trace has %q", failures)
		}
	})
}

func TestACallIsAStepAndMayTakeTime(t *testing.T) {
	play(t, func(w *world) {
		p, runtime := w.program("kubelet"), w.Kernel.Process("runtime").Thread()
		var times []time.Duration
		p.start(func(ctx context.Context) {
			time.Sleep(time.Second)
			err := p.Life.Call(ctx, guest.Gate{}, func(release func()) {
				times = append(times, w.Kernel.Elapsed())
				runtime.At(w.Kernel.Elapsed()+3*time.Second, release)
			})
			err = errors.Join(err, p.Life.Call(ctx, guest.Gate{}, func(release func()) { release() }))
			equal(t, "errors", err, nil)
			times = append(times, time.Since(w.Bubble.Epoch()))
		})
		w.run(0)
		p.process.Pause()
		w.run(2 * time.Second)
		p.process.Resume()
		w.run(time.Second)
		equal(t, "idle during the call", p.Life.Idle(), false)
		w.run(time.Minute)
		equal(t, "idle after it", p.Life.Idle(), true)
		equal(t, "its step and its return", times, []time.Duration{2 * time.Second, 5 * time.Second})
	})
}

func TestHeartbeatsLeaveALifeIdle(t *testing.T) {
	for _, heartbeat := range []bool{false, true} {
		play(t, func(w *world) {
			p := w.program("kubelet")
			p.Heartbeat = func(*rest.Request) bool { return heartbeat }
			feed := feedAll(p)
			p.inform("pods", &corev1.Pod{}, "")
			p.start(func(context.Context) {
				time.Sleep(time.Second)
				equal(t, "creating", p.createPod("beat", ""), nil)
			})
			w.run(time.Second / 2)
			equal(t, "idle at first", p.Life.Idle(), true)
			feed.Consumer.Pause()
			w.run(time.Second/2 + latency/2)
			equal(t, "idle during a request", p.Life.Idle(), heartbeat)
			w.run(time.Second)
			equal(t, "idle with an event held", p.Life.Idle(), heartbeat)
			feed.Consumer.Resume()
			w.run(time.Second)
			equal(t, "idle at last", p.Life.Idle(), true)
			equal(t, "never active", p.Life.LastActive() < time.Second, heartbeat)
		})
	}
}

func TestAHeldRequestTimesOutInVirtualTime(t *testing.T) {
	const timeout = 7 * time.Second
	for name, list := range map[string]func(context.Context, *program) error{ //maporder:ok each has its own run
		"deadline": func(ctx context.Context, p *program) error {
			ctx, cancel := context.WithTimeout(ctx, timeout)
			defer cancel()
			_, err := p.Pods("").List(ctx, metav1.ListOptions{})
			return err
		},
		"client timeout": func(ctx context.Context, p *program) error {
			client, _ := clientcore.NewForConfigAndClient(guest.Config(nil, ""), &http.Client{Transport: p.Transport, Timeout: timeout})
			_, err := client.Pods("").List(ctx, metav1.ListOptions{})
			return err
		},
	} {
		play(t, func(w *world) {
			p := w.program("kubelet")
			feed := feedAll(p)
			feed.Wire.Pause()
			var took time.Duration
			p.start(func(ctx context.Context) {
				equal(t, name, errors.Is(list(ctx, p), context.DeadlineExceeded), true)
				took = time.Since(w.Bubble.Epoch())
			})
			w.run(time.Minute)
			feed.Wire.Resume()
			w.run(time.Minute)
			equal(t, name, took, timeout)
			equal(t, "lists that it is said to have heard", w.events(spec.InformerListed), nil)
		})
	}
}

func TestKillWakesNothingAndEndWakesEverything(t *testing.T) {
	play(t, func(w *world) {
		p, runtime := w.program("kubelet"), w.Kernel.Process("runtime").Thread()
		var returned []error
		p.start(func(ctx context.Context) {
			err := p.Life.Call(context.WithoutCancel(ctx), guest.Gate{}, func(release func()) { runtime.At(2*time.Second, release) })
			returned = append(returned, err)
			returned = append(returned, p.createPod("late", ""))
		})
		w.run(time.Second)
		p.process.Kill()
		p.Life.Kill()
		w.run(time.Minute)
		equal(t, "calls that returned after Kill", returned, nil)
		equal(t, "the context after Kill", p.Life.Context().Err(), nil)
		p.Life.End()
		w.Bubble.Settle()
		if len(returned) != 2 || slices.Contains(returned, nil) {
			t.Errorf("after End, the calls returned %v", returned)
		}
	})
}

func TestOnlyARecordedRunWalksTheStack(t *testing.T) {
	recorded, unrecorded := guest.World{Kernel: sim.New(sim.Seed(1), &sim.Trace{})}, guest.World{Kernel: sim.New(sim.Seed(1), nil)}
	equal(t, "recorded", strings.HasPrefix(recorded.RecordedSite(), "guest_test.go:"), true)
	equal(t, "unrecorded", unrecorded.RecordedSite(), "")
}

func TestControllerRuntimeIsNotLinked(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps}, ".")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("cannot load the package: ", err)
	}
	for pkg := range packages.Postorder(loaded) {
		if strings.HasPrefix(pkg.PkgPath, "sigs.k8s.io/controller-runtime") {
			t.Fatal("the package depends on ", pkg.PkgPath)
		}
	}
}
