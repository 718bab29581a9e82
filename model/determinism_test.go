package model_test

import (
	"go/ast"
	"go/types"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// Simulation code starts no goroutine, and ranges over a map only with a comment
// that says why the order cannot matter. The linter bans wall clocks and global
// randomness.
func TestSimulationCodeLeavesNothingToChance(t *testing.T) {
	patterns := []string{"../sim"}
	for name := range strings.FieldsSeq("annotate apiserver/api invariant truth cluster controller node/cri search/generate clientgo node/kubelet search/script search/shrink node/source timing") {
		patterns = append(patterns, "./internal/"+name)
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo}, patterns...)
	if err != nil || packages.PrintErrors(loaded) > 0 || len(loaded) != len(patterns) {
		t.Fatal("cannot load the packages: ", err)
	}
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			excused := map[int]bool{}
			for _, group := range file.Comments {
				excused[pkg.Fset.Position(group.Pos()).Line] = strings.HasPrefix(group.List[0].Text, "//maporder:ok ")
			}
			for node := range ast.Preorder(file) {
				switch at := pkg.Fset.Position(node.Pos()); n := node.(type) {
				case *ast.GoStmt, *ast.SelectStmt:
					t.Errorf("%s: real concurrency", at)
				case *ast.RangeStmt:
					if _, isMap := pkg.TypesInfo.TypeOf(n.X).Underlying().(*types.Map); isMap && !excused[at.Line] {
						t.Errorf("%s: range over a map", at)
					}
				}
			}
		}
	}
}
