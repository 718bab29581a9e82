package ctrlruntime

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	clientrest "k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
)

// setUp makes a manager that has yet to start.
func (l *life) setUp() (manager.Manager, error) {
	inner, err := manager.New(config(webhookTransport{l.World, l.transport(false)}), l.options())
	if err != nil {
		return nil, fmt.Errorf("making its manager: %w", err)
	}
	err = l.Setup(&gatedManager{Manager: inner, life: l})
	if err != nil {
		return nil, fmt.Errorf("in Setup: %w", err)
	}
	return inner, nil
}

// manage runs a manager. It always ends with an error.
func (l *life) manage() error {
	inner, err := l.setUp()
	if err != nil {
		return err
	}
	// A manager spins for ever if its context ends while it starts its runnables. Theirs
	// ends at once, so its own can wait.
	ctx, stop := context.WithCancel(context.WithoutCancel(l.ctx))
	defer stop()
	go func() {
		select {
		case <-inner.Elected():
			<-l.guest.Ended()
			stop()
		case <-ctx.Done():
		}
	}()
	err = inner.Start(ctx)
	if err != nil {
		return err
	}
	return errors.New("its manager stopped")
}

// options are the user's, less everything that needs a socket.
func (l *life) options() manager.Options {
	o := manager.Options{
		Scheme: l.Scheme, Logger: logr.New(&logSink{world: l.World, out: l.Logger, life: l}),
		MapperProvider: func(*clientrest.Config, *http.Client) (meta.RESTMapper, error) { return l.Mapper, nil },
	}
	if l.Options != nil {
		l.Options(&o)
	}
	o.LeaderElection, o.LeaderElectionConfig, o.LeaderElectionResourceLockInterface = false, nil, nil
	o.Metrics, o.HealthProbeBindAddress, o.PprofBindAddress = metrics.Options{BindAddress: "0"}, "", ""
	o.WebhookServer = &webhookServer{Server: webhook.NewServer(webhook.Options{}), hooks: &l.hooks}
	o.Controller.SkipNameValidation = new(true)
	o.Client.HTTPClient, o.Cache.HTTPClient = nil, &http.Client{Transport: l.transport(true)}
	o.BaseContext = l.baseContext(o.BaseContext)
	newCache := o.NewCache
	if newCache == nil {
		newCache = cache.New
	}
	o.NewCache = func(config *clientrest.Config, options cache.Options) (cache.Cache, error) {
		inner, err := newCache(config, options)
		return &view{Cache: inner, life: l, scheme: options.Scheme}, err
	}
	return o
}

// baseContext ends every runnable at the moment of death, not one after another.
func (l *life) baseContext(users manager.BaseContextFunc) manager.BaseContextFunc {
	return func() context.Context {
		if users == nil {
			return l.ctx
		}
		ctx, cancel := context.WithCancel(context.WithValue(users(), lifeKey{}, l))
		context.AfterFunc(l.ctx, cancel)
		return ctx
	}
}

// gatedManager is the manager as Setup sees it.
type gatedManager struct {
	manager.Manager
	life *life
}

// GetCache gives each caller a view with its own number. Setup asks in a fixed
// order, so that tells apart the handlers, which are added in none.
func (m *gatedManager) GetCache() cache.Cache {
	shared := m.Manager.GetCache().(*view)
	return &view{Cache: shared.Cache, life: m.life, scheme: shared.scheme, name: fmt.Sprint("view ", m.life.views.Add(1))}
}

func (m *gatedManager) Add(runnable manager.Runnable) error {
	m.life.gateReconciles(runnable)
	return m.Manager.Add(runnable)
}
