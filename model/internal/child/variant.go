package child

import (
	"fmt"
	"io"
	"slices"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/scenarios/spec"
)

// Releases lists what the program can play, oldest first. It holds the last one's code, and
// emulates the others.
func Releases() []spec.Era { return []spec.Era{"1.34", "1.35", "1.36", "1.37"} }

// adjustable is the settings that the real engine obeys: those that simrun's own stand-ins
// and checkers draw from, and those that are a flag or a field of a component.
var adjustable = []string{
	"handoff", "network", "fileRead", "runtimeCall", "podStart", "podReady", "podStop", "stallLimit", "settle", "proxyLag",
	"fileCheck", "httpCheck", "kubeletResync", "controllerResync", "podResync",
}

// Bind implements [cluster.Outside].
func (e Engine) Bind(v spec.Variant, log io.Writer) (cluster.Bound, error) {
	releases, release := Releases(), v.Era.Release()
	built := releases[len(releases)-1]
	if !slices.Contains(releases, release) {
		return cluster.Bound{}, cluster.Refusal(fmt.Sprintf("the real engine plays Kubernetes %s to %s, not %s", releases[0], built, v.Era))
	}
	stock, asked := release.Settings(), v.Settings()
	for _, setting := range spec.AllSettings() {
		if setting.In(asked) != setting.In(stock) && !slices.Contains(adjustable, setting.Key) {
			return cluster.Bound{}, cluster.Refusal(fmt.Sprintf("the real engine cannot play %s=%s: Kubernetes has no such option", setting.Key, setting.In(asked)))
		}
	}
	e.release, e.log = string(release), log
	b := cluster.Bound{Engine: e, Kubernetes: e.release, Reader: []spec.Option{spec.ForRealEngine()}}
	if release != built {
		b.Caveat = fmt.Sprintf("this is the code of %s emulating %s: feature gates are turned back, but fixes that had no gate are not", built, release)
	}
	return b, nil
}
