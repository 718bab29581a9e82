package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/goproxytest"
)

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := filepath.Join(t.TempDir(), "with space")
	err := os.CopyFS(dir, tree)
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// requires is the end of a go.mod, for modules that are given as "PATH VERSION".
func requires(modules ...string) string {
	return "\ngo 1.24.0\nrequire (\n" + strings.Join(modules, "\n") + "\n)\n"
}

func imports(paths ...string) string {
	return "package p\nimport _ \"" + strings.Join(paths, "\"\nimport _ \"") + "\"\n"
}

// world serves empty modules under Kubernetes' names, and returns a checkout that needs the newest.
func world(t *testing.T) (checkout string) {
	t.Helper()
	archives := map[string]string{}
	for module, needs := range map[string][]string{
		"example.com/log v1.0.0": nil, "example.com/log v1.1.0": nil, "example.com/plot v1.0.0": nil, "example.com/plot v1.1.0": nil,
		"k8s.io/helpers v0.34.1": nil, "k8s.io/helpers v0.35.0": nil, "k8s.io/helpers v0.37.2": nil,
		clientGo + " v0.34.1": {"example.com/log v1.0.0"}, controllerRuntime + " v0.22.0": {clientGo + " v0.34.1"},
		clientGo + " v0.35.0": {"example.com/log v1.0.0"}, controllerRuntime + " v0.23.0": {clientGo + " v0.35.0"},
		clientGo + " v0.37.2": {"example.com/log v1.1.0"}, controllerRuntime + " v0.25.3": {clientGo + " v0.37.2"},
	} {
		path, version, _ := strings.Cut(module, " ")
		archives[strings.ReplaceAll(path, "/", "_")+"_"+version+".txt"] = "-- .mod --\nmodule " + path + requires(needs...) +
			"-- .info --\n{\"Version\":\"" + version + "\"}\n-- p.go --\npackage p\n"
	}
	server, err := goproxytest.NewServer(folder(t, archives), "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	for name, value := range map[string]string{"GOPROXY": server.URL, "GOSUMDB": "off", "GOPRIVATE": "", "GOMODCACHE": t.TempDir(), "GOFLAGS": "-modcacherw"} {
		t.Setenv(name, value)
	}
	return folder(t, map[string]string{
		"go.mod": "module " + simrun + requires(clientGo+" v0.37.2", controllerRuntime+" v0.25.3", "k8s.io/helpers v0.37.2",
			"example.com/log v1.1.0", "example.com/plot v1.1.0"),
		"model/operator/p.go": imports(clientGo, controllerRuntime, "k8s.io/helpers", "example.com/log", "example.com/plot"),
	})
}

var (
	ownModules = []string{clientGo + " v0.34.1", "example.com/log v1.0.0", "example.com/plot v1.0.0"}
	theTest    = imports(simrun + "/model/operator")
)

func userProject(t *testing.T, test string, modules ...string) project {
	return project(folder(t, map[string]string{
		"go.mod": "module sigs.k8s.io/mine" + requires(modules...), "p.go": imports(clientGo, "example.com/plot"), "p_test.go": test,
	}))
}

func goMod(t *testing.T, p project) string {
	t.Helper()
	text, err := os.ReadFile(p.path("go.mod"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func uses(t *testing.T, p project, modules ...string) {
	t.Helper()
	list, err := p.run("list", "-m", "all")
	for _, module := range modules {
		if !strings.Contains(list, module+"\n") {
			t.Errorf("no %s in:\n%s%v", module, list, err)
		}
	}
}

func TestAProjectKeepsItsLibraries(t *testing.T) {
	checkout, p := world(t), userProject(t, theTest, ownModules...)
	var out strings.Builder
	err := pin(&out, checkout, p)
	want := "Added simrun, with controller-runtime v0.22.0 and client-go v0.34.1.\nRaised example.com/plot from v1.0.0 to v1.1.0.\n"
	if err != nil || out.String() != want {
		t.Fatalf("got %q, %v", &out, err)
	}
	uses(t, p, clientGo+" v0.34.1", "k8s.io/helpers v0.34.1", "example.com/log v1.0.0")

	first := goMod(t, p)
	err = pin(&out, checkout, p)
	if second := goMod(t, p); err != nil || second != first {
		t.Errorf("a second pin turned\n%s\ninto\n%s%v", first, second, err)
	}
	_, err = p.run("get", controllerRuntime+"@v0.23.0")
	if err != nil {
		t.Fatal(err)
	}
	uses(t, p, clientGo+" v0.35.0")
}

func TestAFailureChangesNothing(t *testing.T) {
	checkout := world(t)
	for want, p := range map[string]project{
		"write the test first":               userProject(t, "package p", ownModules...),
		"does not require k8s.io/client-go":  userProject(t, theTest),
		"v0.33.0, which is too old":          userProject(t, theTest, clientGo+" v0.33.0"),
		"v0.21.0, which is too old":          userProject(t, theTest, clientGo+" v0.34.1", controllerRuntime+" v0.21.0"),
		"would rise from v0.34.1 to v0.35.0": userProject(t, theTest, append(ownModules, controllerRuntime+" v0.23.0")...),
	} {
		before := goMod(t, p)
		err := pin(new(strings.Builder), checkout, p)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if _, err = os.Stat(p.path("go.sum")); err == nil || goMod(t, p) != before {
			t.Errorf("%s: the project was changed", want)
		}
	}
}

func TestWrongFolders(t *testing.T) {
	for want, err := range map[string]error{
		"usage:":                      run([]string{"."}),
		"not the root of a checkout":  run([]string{t.TempDir()}),
		"not the root of a Go module": pin(new(strings.Builder), "../..", project(t.TempDir())),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
