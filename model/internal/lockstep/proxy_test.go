//go:build conformance

package lockstep

import (
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"example.com/simrun/model/internal/realcp"
	"example.com/simrun/scenarios/spec"
)

// proxy stands between a test's controller manager and its API server, and gives
// the real controllers the model's faults.
type proxy struct {
	forward *httputil.ReverseProxy

	mu      sync.Mutex
	rule    rule
	watches map[spec.Resource]*proxiedWatch
}

// rule may answer a request in the server's place, and reports whether it did.
type rule func(http.ResponseWriter, *http.Request) bool

type proxiedWatch struct {
	io.ReadCloser
	cut context.CancelFunc
	// delay holds back events while it is locked.
	delay sync.Mutex
}

func (w *proxiedWatch) Read(p []byte) (int, error) {
	n, err := w.ReadCloser.Read(p)
	w.delay.Lock()
	defer w.delay.Unlock()
	return n, err
}

// startProxied starts a control plane whose controllers go through a proxy.
func startProxied(t *testing.T) (*proxy, *genuine) {
	cp := realcp.Start(t)
	g := newGenuine(t, connect(cp))
	server, err := url.Parse(cp.Config.Host)
	g.check(err)
	p := &proxy{forward: httputil.NewSingleHostReverseProxy(server), watches: map[spec.Resource]*proxiedWatch{}}
	p.forward.ErrorLog = log.New(io.Discard, "", 0)
	p.forward.Transport, err = rest.TransportFor(cp.Config)
	g.check(err)
	front := httptest.NewServer(p)
	t.Cleanup(front.Close)

	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	g.check(clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{"proxy": {Server: front.URL}},
		Contexts: map[string]*clientcmdapi.Context{"proxy": {Cluster: "proxy"}}, CurrentContext: "proxy",
	}, kubeconfig))
	options := workloadControllers
	options.Flags = []string{"--kubeconfig=" + kubeconfig}
	cp.StartManager(t, options)
	return p, g
}

func resourceOf(r *http.Request) spec.Resource { return spec.Resource(path.Base(r.URL.Path)) }

func isWatch(r *http.Request) bool { return r.URL.Query().Has("watch") }

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	rule := p.rule
	p.mu.Unlock()
	if rule != nil && rule(w, r) {
		return
	}
	ctx, cut := context.WithCancel(r.Context())
	defer cut()
	forward := *p.forward
	forward.ModifyResponse = func(response *http.Response) error {
		if isWatch(r) {
			watch := &proxiedWatch{ReadCloser: response.Body, cut: cut}
			response.Body = watch
			p.mu.Lock()
			defer p.mu.Unlock()
			p.watches[resourceOf(r)] = watch
		}
		return nil
	}
	forward.ServeHTTP(w, r.WithContext(ctx))
}

// follow replaces the rule. With nil, every request goes through.
func (p *proxy) follow(r rule) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rule = r
}

// refuse fails the requests that match.
func (p *proxy) refuse(match func(*http.Request) bool) {
	p.follow(func(w http.ResponseWriter, r *http.Request) bool {
		if match(r) {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		return match(r)
	})
}

// watch is the controllers' latest watch of a resource.
func (p *proxy) watch(resource spec.Resource) *proxiedWatch {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.watches[resource]
}

// delay holds back a resource's events until release is called or the test ends.
func (p *proxy) delay(t *testing.T, resource spec.Resource) (release func()) {
	watch := p.watch(resource)
	watch.delay.Lock()
	release = sync.OnceFunc(watch.delay.Unlock)
	t.Cleanup(release)
	return release
}

// disconnect breaks the watch of a resource for good, and fails its lists. It
// returns once one has failed.
func (p *proxy) disconnect(g *genuine, resource spec.Resource) {
	var refused atomic.Bool
	p.follow(func(w http.ResponseWriter, r *http.Request) bool {
		switch {
		case r.Method != http.MethodGet || resourceOf(r) != resource:
			return false
		case isWatch(r) && !r.URL.Query().Has("sendInitialEvents"): // which is a streamed list
			w.WriteHeader(http.StatusGone)
		default:
			w.WriteHeader(http.StatusServiceUnavailable)
			refused.Store(true)
		}
		return true
	})
	p.watch(resource).cut()
	g.eventually(refused.Load)
}
