package format

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/manifest"
	"example.com/simrun/scenarios/internal/spec"
)

// inspectTypes visits the source of the package that defines the types. Reflection
// cannot list a package's constants, or the types that implement an interface.
func inspectTypes(t *testing.T, visit func(ast.Node)) {
	paths, _ := filepath.Glob("../spec/*.go")
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for n := range ast.Preorder(file) {
			visit(n)
		}
	}
}

// wantEveryConstant fails unless listed has each constant of its type, once.
func wantEveryConstant[T ~string](t *testing.T, listed []T) {
	t.Helper()
	var declared []T
	inspectTypes(t, func(n ast.Node) {
		constant, ok := n.(*ast.ValueSpec)
		if !ok || len(constant.Values) != 1 {
			return
		}
		typ, _ := constant.Type.(*ast.Ident)
		if literal, ok := constant.Values[0].(*ast.BasicLit); ok && typ.String() == reflect.TypeFor[T]().Name() {
			value, _ := strconv.Unquote(literal.Value)
			declared = append(declared, T(value))
		}
	})
	wantSameSet(t, listed, declared)
}

// wantEveryType fails unless listed has the name of each type with a method, once.
func wantEveryType(t *testing.T, method string, listed []string) {
	t.Helper()
	var declared []string
	inspectTypes(t, func(n ast.Node) {
		if f, ok := n.(*ast.FuncDecl); ok && f.Recv != nil && f.Name.Name == method {
			declared = append(declared, f.Recv.List[0].Type.(*ast.Ident).Name)
		}
	})
	wantSameSet(t, listed, declared)
}

func wantSameSet[T ~string](t *testing.T, listed, declared []T) {
	t.Helper()
	if diff := cmp.Diff(slices.Sorted(slices.Values(declared)), slices.Sorted(slices.Values(listed))); diff != "" {
		t.Errorf("-declared +in the table:\n%s", diff)
	}
}

func TestEveryNameHasItsRow(t *testing.T) {
	// Of the resources with no model, those that a controller watches are constants.
	others := slices.DeleteFunc(slices.Clone(otherKinds), func(k otherKind) bool {
		return !slices.ContainsFunc(spec.Processes, func(p spec.Process) bool { return slices.Contains(p.Feeds, k.resource) })
	})
	wantEveryConstant(t, append(Kinds(), spec.KindCronJob))
	wantEveryConstant(t, verbsOf(slices.Concat(actionForms, faultForms)))
	wantEveryConstant(t, spec.KnownInvariants())
	wantEveryConstant(t, spec.ComponentEvents())
	wantEveryConstant(t, slices.Concat(lists.Map(kindForms, func(k *kindForm) spec.Resource { return k.resource }),
		lists.Map(others, func(k otherKind) spec.Resource { return k.resource }), []spec.Resource{spec.LoadBalancers}))
}

func TestEveryChangeAndWantCanBeWritten(t *testing.T) {
	changes := []string{"SetFields"}
	for _, k := range kindForms {
		for _, f := range k.fields {
			if f.change != nil && !slices.Contains(changes, f.change.typ.Name()) {
				changes = append(changes, f.change.typ.Name())
			}
		}
	}
	wantEveryType(t, "isChange", changes)
	wantEveryType(t, "isWant", lists.Map(
		[]spec.Want{
			spec.WantCount{}, spec.WantImage{}, spec.WantRevision{}, spec.WantScaleWrites{}, spec.WantCountRange{},
			spec.WantImageRange{}, spec.WantRevisionRange{}, spec.WantFlag{}, spec.WantText{}, spec.WantFields("{}"),
		},
		func(want spec.Want) string {
			writeWants([]spec.Want{want}) // it panics for a type that it lacks
			return reflect.TypeOf(want).Name()
		}))
}

func TestEveryKindIsWhole(t *testing.T) {
	for _, k := range kindForms {
		t.Run(string(k.kind), func(t *testing.T) {
			for part, present := range map[string]bool{
				"resource": k.resource != "", "list": k.list != "", "phrase": strings.HasSuffix(k.phrase, " "+string(k.kind)),
				"fields": len(k.fields) > 0, "field to set": len(k.changes) > 0, "build": k.build != nil, "flatten": k.flatten != nil,
				"wants":           len(k.wants) > 0,
				"row in manifest": manifest.KindName(k.kind) != "",
			} {
				if !present {
					t.Fatalf("it has no %s", part)
				}
			}
			for _, name := range append([]string{string(k.kind), string(k.resource), manifest.KindName(k.kind)}, k.spellings...) {
				if spelledKind(name) != k {
					t.Errorf("%q names another kind", name)
				}
			}
			s, err := Parse("a.yaml", []byte("apiVersion: simrun/v1\nkind: Scenario\n"+k.list+": [a]"), Options{})
			if err != nil {
				t.Fatal(err)
			}
			object := append(s.Objects, s.Nodes[0])[0]
			_, isWorkload := spec.WorkloadOf(object)
			if ref := object.Ref(); ref.Kind != k.kind || k.clusterScoped != (ref.Namespace == "") || k.workload != isWorkload {
				t.Errorf("its list gives %#v", object)
			}
			if text := Marshal(s, "", nil); !strings.Contains(string(text), k.list+":\n  - {name: a}\n") {
				t.Errorf("it is written as\n%s", text)
			}
		})
	}
}

func TestEveryVerbIsWhole(t *testing.T) {
	for _, v := range slices.Concat(actionForms, faultForms) {
		if v.help == "" || v.read == nil || v.action == nil || v.flatten == nil {
			t.Fatalf("%s lacks a part", v.verb)
		}
		s := blankStep
		s.objects = []declared{{object: spec.Node{}}}
		if got := stepFormOf(v.action(&s)).verb; got != v.verb {
			t.Errorf("%s makes an action of %s", v.verb, got)
		}
		if event := string(v.verb.Event()); strings.HasPrefix(event, "fault.") != slices.Contains(Faults(), v.verb) {
			t.Errorf("%s emits %s", v.verb, event)
		}
	}
}

// A saved file that names no checks gets these, so they can never change.
func TestTheDefaultInvariantsAreThoseOfV1(t *testing.T) {
	wantSameSet(t, blankScenario.base.Checks, []spec.Invariant{
		"no-premature-kill", "no-excess-delete", "no-surplus-pods", "rollout-bounds", "no-stall", "caches-converge", "no-leak", "converges", "expect",
	})
}
