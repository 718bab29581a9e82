package model_test

import (
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
	"golang.org/x/tools/go/packages"
)

// A hazard is something that can make two runs with one seed differ.
type hazard string

const (
	// The linter knows these too: its settings list the names that count as each.
	realTime         hazard = "real time"
	globalRandomness hazard = "global randomness"
	ownRandomness    hazard = "randomness that is not the kernel's"

	concurrency hazard = "real concurrency"
	mapOrder    hazard = "map order"
)

// An exemption allows one hazard in one file or, if the path ends in a slash, in
// all that is below a folder.
type exemption struct {
	path   string
	allows hazard
	reason string
}

// Every package of the module is guarded against every hazard, but for these.
var exemptions = []exemption{
	{"cmd/simrun/internal/console/", concurrency, "redraws the progress bar while the work goes on"},
	{"model/internal/apiserver/rest/resttest/", concurrency, "serves the goroutines of a test's clients"},
	{"model/internal/apiserver/rest/resttest/", ownRandomness, "makes up requests from a test's seed"},
	{"model/internal/child/", concurrency, "looks after the processes of the real engine"},
	{"model/internal/child/", realTime, "stops a process that hangs"},
	{"model/internal/child/", globalRandomness, "names temporary folders"},
	{"model/internal/host/", concurrency, "runs real Go code"},
	{"model/internal/host/", realTime, "keeps a synctest bubble's clock, and watches it from outside"},
	{"model/internal/host/", globalRandomness, "seeds the source that real code's libraries draw from"},
	{"model/internal/parallel/", concurrency, "makes independent runs at once"},
	{"model/internal/realcp/", concurrency, "looks after the processes of a real control plane"},
	{"model/internal/search/trial.go", ownRandomness, "seeds the generator of each run's scenario"},
	{"model/operator/explore.go", realTime, "searches for as long as the user's budget"},
	{"model/operator/internal/pool/", concurrency, "looks after the child processes of a search"},
}

func TestCodeLeavesNothingToChance(t *testing.T) {
	t.Parallel()
	bans := readLinter(t).bans()
	needed := map[exemption]bool{}
	for _, pkg := range load(t, "../...") {
		for _, file := range pkg.Syntax {
			path := filepath.ToSlash(strings.TrimPrefix(pkg.Fset.File(file.Pos()).Name(), pkg.Module.Dir))
			for _, use := range hazardsIn(pkg, file, bans) {
				i := slices.IndexFunc(exemptions, func(e exemption) bool {
					return e.allows == use.hazard && strings.HasPrefix(path, "/"+e.path)
				})
				if i < 0 {
					t.Errorf("%s: %s; see docs/testing.md", pkg.Fset.Position(use.node.Pos()), use.hazard)
					continue
				}
				needed[exemptions[i]] = true
			}
		}
	}
	for _, e := range exemptions {
		if !needed[e] {
			t.Errorf("%s is allowed %s as it %s, but has none", e.path, e.allows, e.reason)
		}
	}
}

func TestTheLinterHasTheSameExemptions(t *testing.T) {
	linter := readLinter(t)
	bans := linter.bans()
	want := []linterRule{{Linters: []string{"forbidigo"}, Path: `_test\.go$`}}
	for _, e := range exemptions {
		if slices.ContainsFunc(bans, func(b ban) bool { return b.hazard == e.allows }) {
			want = append(want, linterRule{Linters: []string{"forbidigo"}, Path: "^" + regexp.QuoteMeta(e.path), Text: e.allows})
		}
	}
	got := slices.DeleteFunc(linter.Linters.Exclusions.Rules, func(r linterRule) bool { return !slices.Contains(r.Linters, "forbidigo") })
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the exclusions in .golangci.yml (-want +got):\n%s", diff)
	}
}

// Each line of the sample that holds a hazard ends by naming it.
func TestEveryHazardIsRecognized(t *testing.T) {
	t.Parallel()
	pkg := load(t, "./testdata/hazards")[0]
	file := pkg.Syntax[0]
	want, got := map[int]hazard{}, map[int]hazard{}
	for _, group := range file.Comments {
		name, found := strings.CutPrefix(group.List[0].Text, "// want: ")
		if found {
			want[pkg.Fset.Position(group.Pos()).Line] = hazard(name)
		}
	}
	for _, use := range hazardsIn(pkg, file, readLinter(t).bans()) {
		got[pkg.Fset.Position(use.node.Pos()).Line] = use.hazard
	}
	if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
		t.Errorf("hazards by line (-want +got):\n%s", diff)
	}
}

// load checks only the named packages from source. Their imports come from the build cache.
func load(t *testing.T, pattern string) []*packages.Package {
	t.Helper()
	const mode = packages.NeedName | packages.NeedModule | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo
	loaded, err := packages.Load(&packages.Config{Mode: mode, BuildFlags: []string{"-tags=conformance"}}, pattern)
	if err != nil || packages.PrintErrors(loaded) > 0 || len(loaded) == 0 {
		t.Fatal("cannot load the packages: ", err)
	}
	return loaded
}

type hazardUse struct {
	node   ast.Node
	hazard hazard
}

// hazardsIn finds a file's hazards. The order of a map is none if it goes straight
// to a sort, or if its line says why it cannot matter, with "//maporder:ok REASON".
func hazardsIn(pkg *packages.Package, file *ast.File, bans []ban) (uses []hazardUse) {
	explained := map[int]bool{}
	for _, group := range file.Comments {
		explained[pkg.Fset.Position(group.Pos()).Line] = strings.HasPrefix(group.List[0].Text, "//maporder:ok ")
	}
	sorted := map[ast.Node]bool{}
	for node := range ast.Preorder(file) {
		var found hazard
		switch n := node.(type) {
		case *ast.GoStmt, *ast.SelectStmt:
			found = concurrency
		case *ast.RangeStmt:
			if _, isMap := pkg.TypesInfo.TypeOf(n.X).Underlying().(*types.Map); isMap {
				found = mapOrder
			}
		case *ast.CallExpr:
			switch name := qualified(pkg.TypesInfo, n.Fun); name {
			case "slices.Sorted", "slices.SortedFunc":
				sorted[n.Args[0]] = true
			case "maps.All", "maps.Keys", "maps.Values":
				found = mapOrder
			case "errgroup.Go", "errgroup.TryGo", "sync.Go":
				found = concurrency
			}
		case *ast.SelectorExpr:
			found = banned(pkg.TypesInfo, n, bans)
		}
		harmless := found == mapOrder && (sorted[node] || explained[pkg.Fset.Position(node.Pos()).Line])
		if found != "" && !harmless {
			uses = append(uses, hazardUse{node, found})
		}
	}
	return uses
}

// qualified is PACKAGE.NAME for the function, method or the like that e selects.
func qualified(info *types.Info, e ast.Expr) string {
	selector, ok := e.(*ast.SelectorExpr)
	if !ok || info.Uses[selector.Sel].Pkg() == nil {
		return ""
	}
	return info.Uses[selector.Sel].Pkg().Name() + "." + selector.Sel.Name
}

// banned gives the hazard, if any, of a name in another package.
func banned(info *types.Info, selector *ast.SelectorExpr, bans []ban) hazard {
	if info.Selections[selector] != nil {
		return "" // a field or a method
	}
	name := qualified(info, selector)
	for _, b := range bans {
		if b.names.MatchString(name) {
			return b.hazard
		}
	}
	return ""
}

type ban struct {
	names  *regexp.Regexp
	hazard hazard
}

type linterRule struct {
	Linters    []string
	Path       string
	PathExcept string `yaml:"path-except"`
	Text       hazard
}

type linterConfig struct {
	Linters struct {
		Settings struct {
			Forbidigo struct {
				Forbid []struct{ Pattern, Msg string }
			}
		}
		Exclusions struct{ Rules []linterRule }
	}
}

func (c linterConfig) bans() (bans []ban) {
	for _, rule := range c.Linters.Settings.Forbidigo.Forbid {
		bans = append(bans, ban{regexp.MustCompile(rule.Pattern), hazard(rule.Msg)})
	}
	return bans
}

func readLinter(t *testing.T) (config linterConfig) {
	t.Helper()
	text, err := os.ReadFile("../.golangci.yml")
	if err != nil {
		t.Fatal(err)
	}
	err = yaml.Unmarshal(text, &config)
	if err != nil {
		t.Fatal(err)
	}
	return config
}
