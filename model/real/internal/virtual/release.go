package virtual

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	baseversion "k8s.io/component-base/version"
	_ "k8s.io/kubernetes/pkg/features" // Registers the gates, and has client-go's follow them.
)

// A Release is a minor release of Kubernetes, such as "1.37".
type Release string

// Built is the release whose code is in this program.
const Built = Release(baseversion.DefaultKubeBinaryVersion)

// emulated is how far back upstream supports --emulated-version. Older gates are deleted.
const emulated = 3

// Releases lists what Run can play, oldest first. All but Built are emulated: feature
// gates are turned back, but changes that had no gate are not.
func Releases() []Release {
	var releases []Release
	for back := emulated; back >= 0; back-- {
		releases = append(releases, Release(version.MustParse(string(Built)).SubtractMinor(uint(back)).String()))
	}
	return releases
}

func emulate(release Release) error {
	if !slices.Contains(Releases(), release) {
		return fmt.Errorf("the real engine plays Kubernetes %s to %s, not %q", Releases()[0], Built, release)
	}
	gates := utilfeature.DefaultMutableFeatureGate
	err := gates.SetEmulationVersion(version.MustParse(string(release)))
	if err != nil {
		return fmt.Errorf("cannot emulate Kubernetes %s: %w", release, err)
	}
	return errors.Join(gates.Validate()...)
}
