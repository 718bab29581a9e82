package spec

import (
	"go/ast"
	"go/types"
	"regexp"
	"testing"

	"golang.org/x/tools/go/packages"
)

// go doc shows an alias without the members of its type, so the comment must list them.
// That also keeps a member from becoming a promise unnoticed.
func TestEachAliasListsItsMembers(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedTypes | packages.NeedSyntax}, ".")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("cannot load the package: ", err)
	}
	for _, file := range loaded[0].Syntax {
		for _, declaration := range file.Decls {
			group, ok := declaration.(*ast.GenDecl)
			if !ok {
				continue
			}
			for _, s := range group.Specs {
				alias, ok := s.(*ast.TypeSpec)
				if !ok {
					continue
				}
				for _, member := range membersOf(loaded[0].Types.Scope().Lookup(alias.Name.Name).Type()) {
					if member.Exported() && !regexp.MustCompile(`\n\t`+member.Name()+`\b`).MatchString(group.Doc.Text()) {
						t.Errorf("the comment on %s does not list %s", alias.Name, member.Name())
					}
				}
			}
		}
	}
}

func membersOf(t types.Type) (members []types.Object) {
	for method := range types.Unalias(t).(*types.Named).Methods() {
		members = append(members, method)
	}
	if structure, ok := t.Underlying().(*types.Struct); ok {
		for field := range structure.Fields() {
			members = append(members, field)
		}
	}
	return members
}
