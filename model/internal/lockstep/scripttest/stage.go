package scripttest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/lockstep"
	"example.com/simrun/model/internal/search/script"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// watcher is the process of the command "inform".
const watcher = "informer"

// stage is the control plane on which a script's commands act.
type stage struct {
	*lockstep.Plane
	t          *testing.T
	transcript *transcript
}

var commands = map[string]func(s *stage, args []string){
	// era ERA KEY=VALUE... starts again, with nothing stored and nothing running.
	"era": (*stage).reset,
	// show PATTERN... selects the kinds of event; "status" adds status writes.
	"show": func(s *stage, args []string) {
		s.transcript.shown, s.transcript.statuses = args, slices.Contains(args, "status")
	},
	"run": func(s *stage, args []string) { s.Run(parsed(s, time.ParseDuration, args[0])) },

	// start, kill PROCESS...
	"start": each(func(s *stage, name string) { s.Start(name) }),
	"kill":  each(func(s *stage, name string) { s.Host(name).Process.Kill() }),
	// inform starts an informer of pods, which reports what its handler is told.
	"inform": (*stage).inform,

	// create, set OBJECT FIELD=VALUE...; delete OBJECT [force | CASCADE]; ready POD...
	"create": (*stage).create,
	"set":    (*stage).set,
	"delete": (*stage).delete,
	"ready":  each(func(s *stage, pod string) { s.check(s.MakeReady(s.key(pod))) }),
	// list KIND... reports the stored objects, and "balancers" the cloud's.
	"list":      each((*stage).list),
	"balancers": (*stage).balancers,

	// These take PROCESS/RESOURCE.
	"delay":      each(func(s *stage, feed string) { s.feed(feed).Wire.Pause() }),
	"release":    each(func(s *stage, feed string) { s.feed(feed).Wire.Resume() }),
	"disconnect": each(func(s *stage, feed string) { s.feed(feed).SetDisconnected(true) }),
	"reconnect":  each(func(s *stage, feed string) { s.feed(feed).SetDisconnected(false) }),
	// drop PROCESS/RESOURCE EVENT
	"drop": func(s *stage, args []string) {
		s.feed(args[0]).Inject(&api.Loss{Drop: spec.Drop{Event: spec.WatchEvent(args[1]), Count: 1}})
	},
	// outage on | off
	"outage": func(s *stage, args []string) { s.Server.SetOutage(args[0] == "on") },
	// fail PROCESS VERB RESOURCE [applied]
	"fail": func(s *stage, args []string) {
		s.Host(args[0]).Client.Inject(&api.Failure{Fail: spec.Fail{
			Request: spec.RequestVerb(args[1]), Resource: spec.Resource(args[2]), Count: 1, Applied: slices.Contains(args, "applied"),
		}})
	},
}

func each(do func(*stage, string)) func(*stage, []string) {
	return func(s *stage, args []string) {
		for _, arg := range args {
			do(s, arg)
		}
	}
}

func (s *stage) do(name string, args []string) {
	if commands[name] == nil {
		s.t.Fatalf("there is no command %q", name)
	}
	commands[name](s, args)
}

func (s *stage) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func parsed[T any](s *stage, parse func(string) (T, error), text string) T {
	value, err := parse(text)
	s.check(err)
	return value
}

func (s *stage) reset(args []string) {
	variant := spec.Variant{Era: parsed(s, spec.ParseEra, args[0])}
	for _, setting := range append([]string{"network=10ms", "handoff=1us"}, args[1:]...) {
		key, value, _ := strings.Cut(setting, "=")
		override, err := spec.ParseOverride(key, value)
		s.check(err)
		variant.Overrides = append(variant.Overrides, override)
	}
	s.transcript = newTranscript()
	s.Plane = lockstep.NewPlane(variant.Settings(), &script.Chooser{}, &s.transcript.trace)
	s.Store.Observe(s.transcript.observe)
	s.t.Cleanup(s.Kernel.Close)
}

func (s *stage) feed(name string) *api.Feed {
	process, resource, _ := strings.Cut(name, "/")
	return s.Host(process).Feed(spec.Resource(resource))
}

func (s *stage) note(actor, format string, args ...any) {
	sim.EmitAs(s.Kernel, actor, noted, "", sim.Text(fmt.Sprintf(format, args...)))
}

func (s *stage) inform([]string) {
	host := s.Host(watcher)
	inf := clientgo.NewInformer(host.Config, host.Feed(spec.Pods), s.Store.Topic(spec.KindPod))
	inf.AddHandler(false, func(n *clientgo.Notification) {
		switch {
		case n.New == nil && n.Old == nil:
			s.note(watcher, "OnDelete of the key %s", n.Key.Path)
		case n.New == nil:
			s.note(watcher, "OnDelete %s", describe(n.Old))
		case n.Old == nil:
			s.note(watcher, "OnAdd %s", describe(n.New))
		case n.Resync():
			s.note(watcher, "OnUpdate %s, unchanged", describe(n.New))
		case n.Old.Metadata().UID != n.New.Metadata().UID:
			s.note(watcher, "OnUpdate %s, with a new UID", describe(n.New))
		default:
			s.note(watcher, "OnUpdate %s", describe(n.New))
		}
	})
	inf.WhenSynced(func() { s.note(watcher, "has synced") })
}

func (s *stage) list(kind string) {
	for _, o := range s.Store.Topic(spec.Kind(kind)).List().Items {
		s.note("store", "has %s", describe(o))
	}
}

func (s *stage) balancers([]string) {
	for _, b := range s.Cloud.Balancers {
		if service := s.Store.Get(b.Service); service != nil && service.Metadata().UID == b.UID {
			s.note("cloud", "has a balancer for %s on port %d", b.Service.Path, b.Port)
		} else {
			s.note("cloud", "has a leaked balancer, once for %s", b.Service.Path)
		}
	}
}
