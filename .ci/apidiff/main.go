// Command apidiff fails if a module's API is not compatible with that of a release.
//
//	apidiff RELEASED-FOLDER CURRENT-FOLDER
//
// The comparison is that of golang.org/x/exp/apidiff. Its own command will not do:
// it exits 0 whatever it finds, and takes a type that has moved behind an alias
// for a different type.
package main

import (
	"errors"
	"fmt"
	"go/types"
	"log"
	"os"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: apidiff RELEASED-FOLDER CURRENT-FOLDER")
	}
	broken, err := incompatible(os.Args[1], os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	if len(broken) > 0 {
		log.Fatalf("These changes would break a program written against the release:\n%s", strings.Join(broken, "\n"))
	}
}

// incompatible describes each breaking change between the modules in two folders.
func incompatible(releasedFolder, currentFolder string) ([]string, error) {
	released, err := load(releasedFolder)
	if err != nil {
		return nil, err
	}
	current, err := load(currentFolder)
	if err != nil {
		return nil, err
	}
	var broken []string
	for _, change := range apidiff.ModuleChanges(released, current).Changes {
		if !change.Compatible {
			broken = append(broken, change.Message)
		}
	}
	slices.Sort(broken)
	return broken, nil
}

// load reads the types of the packages that other modules can import.
func load(folder string) (*apidiff.Module, error) {
	loaded, err := packages.Load(&packages.Config{Dir: folder, Mode: packages.NeedName | packages.NeedTypes | packages.NeedModule}, "./...")
	if err != nil {
		return nil, err
	}
	if len(loaded) == 0 || packages.PrintErrors(loaded) > 0 {
		return nil, errors.New("cannot load the packages in " + folder)
	}
	module := &apidiff.Module{Path: loaded[0].Module.Path}
	for _, pkg := range loaded {
		if pkg.Name != "main" && !isInternal(pkg.Types) {
			adoptAliased(pkg.Types)
			module.Packages = append(module.Packages, pkg.Types)
		}
	}
	fmt.Printf("%s: %d importable packages\n", folder, len(module.Packages))
	return module, nil
}

// adoptAliased makes pkg the home of each internal type that it exports as an
// alias. The alias is the only name that a user has for such a type, so it is
// compared under that name, field by field and method by method.
func adoptAliased(pkg *types.Package) {
	for _, name := range pkg.Scope().Names() {
		alias, isType := pkg.Scope().Lookup(name).(*types.TypeName)
		if !isType || !alias.IsAlias() || !alias.Exported() {
			continue
		}
		named, isNamed := types.Unalias(alias.Type()).(*types.Named)
		if isNamed && isInternal(named.Obj().Pkg()) {
			*named.Obj() = *types.NewTypeName(alias.Pos(), pkg, name, named.Origin())
			adoptMethods(pkg, named)
		}
	}
}

func isInternal(pkg *types.Package) bool {
	return pkg != nil && slices.Contains(strings.Split(pkg.Path(), "/"), "internal")
}

// adoptMethods moves a type's unexported methods with it, as go/types finds such a
// method only on a type of the same package.
func adoptMethods(pkg *types.Package, named *types.Named) {
	methods := named.Methods()
	if sealed, isInterface := named.Underlying().(*types.Interface); isInterface {
		methods = sealed.Methods()
	}
	for method := range methods {
		if !method.Exported() {
			*method = *types.NewFunc(method.Pos(), pkg, method.Name(), method.Signature())
		}
	}
}
