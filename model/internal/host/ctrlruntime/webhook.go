package ctrlruntime

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/conversion"

	"example.com/simrun/sim"
)

// conversionPath is where controller-runtime registers the conversion of every kind.
const conversionPath = "/convert"

// webhooks is a process's webhook server. It outlives the process's restarts, as if
// another replica were always up.
type webhooks struct {
	// handlers maps each path to the latest http.Handler that was registered there.
	handlers sync.Map
	// unready is why the rehearsal of Setup did not end well, or nil.
	unready error
	// unconverted is a kind that has conversions and no webhook to make them, or empty.
	unconverted string
}

// webhookServer takes registrations, and opens no socket.
type webhookServer struct {
	webhook.Server
	hooks *webhooks
}

func (w *webhookServer) Register(path string, handler http.Handler) {
	w.hooks.handlers.Store(path, handler)
}

func (*webhookServer) Start(ctx context.Context) error {
	<-ctx.Done()
	return nil
}

// serveWebhooks connects the API server to the webhooks.
func (w *World) serveWebhooks() {
	versioned := w.Catalog.Versioned()
	if versioned {
		w.Server.SetConverter(converter{w})
	}
	for _, p := range w.processes {
		if p.Setup != nil && (versioned || len(p.Webhooks) > 0) {
			p.rehearse()
			w.Server.AddWebhooks(p.Webhooks, p.callWebhook)
		}
	}
}

// rehearse calls Setup with a manager that never starts, so that there are webhooks for
// the objects of the start. Its writes are dry runs.
func (p *Process) rehearse() {
	l := &life{Process: p, guest: p.guest.NewLife(sim.Thread{}, nil)}
	l.guest.End()
	l.ctx = l.guest.Context()
	done := make(chan error, 1)
	p.rehearsing = true
	p.Bubble.Reseed()
	go func() {
		p.caller.Store(new(goroutine()))
		done <- l.safely(func() error {
			_, err := l.setUp()
			return err
		})
	}()
	p.Bubble.Settle()
	p.caller.Store(nil)
	p.rehearsing, p.hooks.unready = false, errors.New("its Setup waits for a cluster that has yet to start")
	if len(done) > 0 {
		p.hooks.unready = <-done
	}
}

// callWebhook is a [rest.Caller].
func (p *Process) callWebhook(path string, review []byte) ([]byte, error) {
	handler, found := p.hooks.handlers.Load(path)
	switch {
	case !found && p.hooks.unready != nil:
		return nil, fmt.Errorf("%s serves no webhook at %s: %w", p.Name(), path, p.hooks.unready)
	case !found:
		return nil, fmt.Errorf("the Setup of %s registers no webhook at %s", p.Name(), path)
	}
	ctx := context.WithValue(context.Background(), webhookKey{}, true)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, path, bytes.NewReader(review))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	answer := httptest.NewRecorder()
	err = p.atOnce(func() error {
		handler.(http.Handler).ServeHTTP(answer, request)
		return nil
	})
	if err == nil && answer.Code != http.StatusOK {
		err = fmt.Errorf("it answered %d: %s", answer.Code, answer.Body)
	}
	return answer.Body.Bytes(), err
}

func (p *Process) webhookWarnings() (warnings []string) {
	for path := range p.hooks.handlers.Range {
		if path != conversionPath && len(p.Webhooks) == 0 {
			warnings = append(warnings, "the webhooks of "+p.Name()+" are not called: give their configurations in Webhooks")
			break
		}
	}
	for _, h := range p.Webhooks {
		if h.Conditional {
			warnings = append(warnings, "the webhook "+h.Name+" is called whatever its matchConditions say")
		}
	}
	if kind := p.hooks.unconverted; kind != "" {
		warnings = append(warnings, "the versions of "+kind+" differ only in name: the Setup of "+p.Name()+" registers no conversion webhook")
	}
	return warnings
}

// converter implements [rest.Converter].
type converter struct{ *World }

func (c converter) Convert(to schema.GroupVersionKind, review *apiextensionsv1.ConversionReview) (*apiextensionsv1.ConversionResponse, error) {
	for _, p := range c.processes {
		object, err := p.Scheme.New(to)
		if err != nil {
			continue
		}
		hubAndSpokes, _ := conversion.IsConvertible(p.Scheme, object) // Setup reports a partial implementation.
		if _, served := p.hooks.handlers.Load(conversionPath); !served {
			if hubAndSpokes {
				p.hooks.unconverted = to.Kind
			}
			continue
		}
		// The one handler serves all kinds, and fails for those that need no conversion.
		response, err := p.convert(review)
		if err != nil || hubAndSpokes || response.Result.Status == metav1.StatusSuccess {
			return response, err
		}
	}
	return nil, nil
}

func (p *Process) convert(review *apiextensionsv1.ConversionReview) (*apiextensionsv1.ConversionResponse, error) {
	data, err := json.Marshal(review)
	if err == nil {
		data, err = p.callWebhook(conversionPath, data)
	}
	if err != nil {
		return nil, err
	}
	answer := apiextensionsv1.ConversionReview{Response: &apiextensionsv1.ConversionResponse{}}
	err = json.Unmarshal(data, &answer)
	return answer.Response, err
}

func (c converter) Unreadable(err error) { c.Abandon(err) }
