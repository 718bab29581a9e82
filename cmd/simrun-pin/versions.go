package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

const (
	clientGo          = "k8s.io/client-go"
	controllerRuntime = "sigs.k8s.io/controller-runtime"
	// oldest is the first release of controller-runtime that model/operator compiles against.
	oldest = "v0.22"
	// lag is how many releases client-go had made before controller-runtime's first.
	lag = 12
)

func isKubernetes(path string) bool {
	return strings.HasPrefix(path, "k8s.io/") || strings.HasPrefix(path, "sigs.k8s.io/")
}

// librariesIn reads the output of go mod graph. It returns the highest version, which is
// the one in use, of each of Kubernetes' modules and of each that those require.
func librariesIn(graph string) versions {
	highest, libraries := versions{}, versions{}
	var paths []string
	for edge := range strings.Lines(graph) {
		from, to, _ := strings.Cut(strings.TrimSpace(edge), " ")
		path, version, _ := strings.Cut(to, "@")
		if semver.Compare(version, highest[path]) > 0 {
			highest[path] = version
		}
		// The project, which has no version, may have a path under sigs.k8s.io too.
		if isKubernetes(path) || (isKubernetes(from) && strings.Contains(from, "@")) {
			paths = append(paths, path)
		}
	}
	for _, path := range paths {
		libraries[path] = highest[path]
	}
	return libraries
}

// companions returns the modules of Kubernetes that simrun needs and the project lacks,
// in the versions that go with the project's client-go.
func companions(ours *modfile.File, theirs versions) ([]module.Version, error) {
	client, newest := theirs[clientGo], required(ours)
	if client == "" {
		return nil, fmt.Errorf("the module does not require %s, so it has no versions to keep", clientGo)
	}
	minor, _ := strconv.Atoi(strings.TrimPrefix(semver.MajorMinor(client), "v0.")) // Zero is refused below.
	paired := fmt.Sprintf("v0.%d.0", minor-lag)
	if semver.Compare(paired, oldest) < 0 {
		return nil, fmt.Errorf("the module has %s %s, which is too old: upgrade to the one of controller-runtime %s or later", clientGo, client, oldest)
	}
	if version := theirs[controllerRuntime]; version != "" && semver.Compare(version, oldest) < 0 {
		return nil, fmt.Errorf("the module has controller-runtime %s, which is too old: upgrade to %s or later", version, oldest)
	}
	var missing []module.Version
	for _, r := range ours.Require {
		switch path := r.Mod.Path; {
		case theirs[path] != "":
		case path == controllerRuntime:
			missing = append(missing, module.Version{Path: path, Version: slices.MinFunc([]string{paired, r.Mod.Version}, semver.Compare)})
		case strings.HasPrefix(path, "k8s.io/") && r.Mod.Version == newest[clientGo]:
			missing = append(missing, module.Version{Path: path, Version: client})
		}
	}
	return missing, nil
}

// tooNew returns the requirements of simrun's that would raise one of the libraries.
func tooNew(ours *modfile.File, libraries versions) (newer []module.Version) {
	for _, r := range ours.Require {
		if have := libraries[r.Mod.Path]; have != "" && semver.Compare(r.Mod.Version, have) > 0 {
			newer = append(newer, r.Mod)
		}
	}
	return newer
}
