// Package node runs Kubernetes' own kubelet on each node of a run.
package node

import (
	"errors"
	"math/rand/v2"
	"net/http"
	"net/netip"
	"path/filepath"
	"strconv"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/node/kubelet"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/model/internal/process"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/model/real/internal/node/shim"
	"example.com/simrun/model/real/internal/node/standin"
	"example.com/simrun/model/real/internal/node/static"
	"example.com/simrun/model/real/internal/node/version"
	"example.com/simrun/model/real/internal/world"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// At 0s the kubelets have run for minAge and a part of phaseSpan that the seed picks, so
// that seeds differ in where their timers stand. The span is the default fileCheck.
const (
	minAge    = 5 * time.Second
	phaseSpan = 20 * time.Second
)

// Fleet is the nodes of a run. A program can have only one.
type Fleet struct {
	world    *world.World
	versions *version.Index
	nodes    map[string]*node
	// nodeIP and podIP are the last that were handed out.
	nodeIP, podIP netip.Addr
	// aged is the earliest end of the warm-up, on the goroutines' clock.
	aged time.Time
}

// NewFleet must be called before any pod is stored.
func NewFleet(w *world.World) *Fleet {
	f := &Fleet{
		world: w, versions: version.NewIndex(w.Server), nodes: map[string]*node{},
		nodeIP: netip.MustParseAddr("10.0.0.0"), podIP: netip.MustParseAddr("10.244.0.0"),
		aged: time.Now().Add(minAge + rand.N(phaseSpan)),
	}
	standin.Host()
	http.DefaultTransport = manifestServer{f}
	w.Truth.OnWrite(f.written)
	return f
}

// node is everything of a machine that a kubelet's restart leaves alone.
type node struct {
	*Fleet
	*kubelet.Machine
	process *process.Process
	program *world.Program
	ip      netip.Addr
	// dir is its disk, within the run's folder.
	dir  string
	size standin.Size
	// boots counts the times that it has lost power.
	boots int
	shim  *shim.Shim
	// folder is nil if it has no file source.
	folder *static.Folder
	// feeds are those of the informers that no fault can name.
	feeds map[spec.Resource]*api.Feed
	// life is the latest, or nil.
	life *life
}

// Kubelet prepares a node, and returns what starts each life of its kubelet.
func (f *Fleet) Kubelet(m *kubelet.Machine, p *process.Process) func() cluster.Kubelet {
	f.nodeIP = f.nodeIP.Next()
	n := &node{
		Fleet: f, Machine: m, process: p, program: f.world.NewProgram(p.Name()), ip: f.nodeIP,
		dir: "node-" + strconv.Itoa(len(f.nodes)+1), size: sizeOf(m.Declared), feeds: map[spec.Resource]*api.Feed{},
		shim: shim.New(f.world.Kernel, m, f.versions, f.nextPodIP),
	}
	f.nodes[m.Name()], p.PowerOff = n, n.powerOff
	for _, origin := range m.Origins {
		origin.Listener = func(e source.Edit) { n.edited(origin, e) }
		if origin.Kind == spec.SourceFile {
			disk := f.world.Kernel.Process("disk/" + m.Name()).Thread()
			n.folder = static.NewFolder(filepath.Join(n.dir, "manifests"), disk, origin, m.Config, f.versions)
		}
	}
	return n.start
}

func (n *node) powerOff() {
	n.boots++
	n.shim.PowerOff()
}

func (f *Fleet) nextPodIP() netip.Addr {
	f.podIP = f.podIP.Next()
	return f.podIP
}

func (n *node) edited(origin *source.Origin, e source.Edit) {
	if n.life != nil {
		n.life.inlet(origin.Kind).edited = e.Cause
	}
	if origin.Kind == spec.SourceFile {
		n.folder.Edited(e)
	}
}

func sizeOf(n *api.Node) standin.Size { return standin.Size{Resources: n.Capacity, Pods: n.MaxPods} }

func (f *Fleet) written(w *truth.Write) {
	if pod := w.After.Pod; pod != nil && pod.Node != "" {
		changed := f.versions.Add(pod)
		if n := f.nodes[pod.Node]; changed && n != nil {
			n.shim.Relabel(pod.UID)
		}
	}
	if n := f.nodes[w.Key.Name]; n != nil && w.Key.Kind == spec.KindNode && w.Old == nil && w.By.Name == n.process.Name() {
		sim.EmitAs(f.world.Kernel, w.By.Name, sim.Kind(spec.NodeRegistered), w.Key.Path, sim.Text("has registered its Node"))
	}
	// Whoever else changes a Node's size has changed the machine, or its kubelet would change it back.
	old, object := api.As[*api.Node](w.Old), api.As[*api.Node](w.New)
	if n := f.nodes[w.Key.Name]; n != nil && object != nil && w.By.Name != n.process.Name() && (old == nil || sizeOf(old) != sizeOf(object)) {
		n.size = sizeOf(object)
	}
}

// manifestServer takes the place of the default transport, which is the http source's.
// So nothing in the program can reach a network by default.
type manifestServer struct{ *Fleet }

const manifestHost = "manifests.invalid"

func (n *node) manifestURL() string { return "http://" + manifestHost + "/" + n.Name() }

func (s manifestServer) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Host != manifestHost {
		return nil, errors.New("a run has no network")
	}
	return s.nodes[request.URL.Path[1:]].life.site.RoundTrip(request)
}
