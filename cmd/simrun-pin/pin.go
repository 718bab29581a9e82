package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

const (
	simrun = "example.com/simrun"
	// mark tells our exclusions from the user's own.
	mark = "// simrun-pin"
)

// pin adds the checkout to a project and reports what changed, or fails and changes nothing.
//
// Go ignores a requirement on a version that the main module excludes. So the project's
// own require lines stay true, and go get still upgrades them, as it would not under replace.
func pin(out io.Writer, checkout string, p project) error {
	ours, err := project(checkout).read()
	if err != nil || ours.Module == nil || ours.Module.Mod.Path != simrun {
		return fmt.Errorf("%s is not the root of a checkout of simrun: use go -C", checkout)
	}
	before, err := p.read()
	if err != nil {
		return err
	}
	restore, err := p.save()
	if err != nil {
		return err
	}
	after, err := add(ours, checkout, p)
	if err == nil {
		err = verify(before, after)
	}
	if err != nil {
		return errors.Join(err, restore())
	}
	report(out, before, after)
	return nil
}

func add(ours *modfile.File, checkout string, p project) (*modfile.File, error) {
	libraries, err := withoutSimrun(ours, p)
	if err != nil {
		return nil, err
	}
	file, err := p.read()
	if err != nil {
		return nil, err
	}
	require(file, false, module.Version{Path: simrun, Version: "v0.0.0"})
	// A path of the user's own may be relative, so as to work in every clone.
	if !slices.ContainsFunc(file.Replace, func(r *modfile.Replace) bool { return r.Old.Path == simrun }) {
		err = file.AddReplace(simrun, "", checkout, "")
	}
	exclude(file, tooNew(ours, libraries))
	err = errors.Join(err, p.write(file))
	if err != nil {
		return nil, err
	}
	_, err = p.run("mod", "tidy")
	if err != nil {
		return nil, err
	}
	return p.read()
}

// withoutSimrun undoes an earlier pin, adds the companions, and returns the libraries then in use.
func withoutSimrun(ours *modfile.File, p project) (versions, error) {
	file, err := p.read()
	if err != nil {
		return nil, err
	}
	missing, err := companions(ours, required(file))
	if err != nil {
		return nil, err
	}
	require(file, true, missing...)
	err = file.DropRequire(simrun)
	for _, x := range file.Exclude {
		if x.Syntax != nil && slices.ContainsFunc(x.Syntax.Suffix, func(c modfile.Comment) bool { return c.Token == mark }) {
			err = errors.Join(err, file.DropExclude(x.Mod.Path, x.Mod.Version))
		}
	}
	err = errors.Join(err, p.write(file))
	if err != nil {
		return nil, err
	}
	return p.libraries()
}

// require adds each module to the block of its kind.
func require(file *modfile.File, indirect bool, modules ...module.Version) {
	all := slices.Clone(file.Require)
	for _, m := range modules {
		all = append(all, &modfile.Require{Mod: m, Indirect: indirect})
	}
	file.SetRequireSeparateIndirect(all)
}

// exclude adds a block of marked exclusions.
func exclude(file *modfile.File, newer []module.Version) {
	block := &modfile.LineBlock{Token: []string{"exclude"}}
	for _, m := range newer {
		line := &modfile.Line{Token: []string{m.Path, m.Version}, InBlock: true}
		line.Suffix = []modfile.Comment{{Token: mark, Suffix: true}}
		block.Line = append(block.Line, line)
	}
	file.Syntax.Stmt = append(file.Syntax.Stmt, block)
}

func verify(before, after *modfile.File) error {
	now := required(after)
	if now[simrun] == "" {
		return fmt.Errorf("nothing in the module imports %s/model/operator: write the test first", simrun)
	}
	for _, r := range before.Require {
		if path := r.Mod.Path; isKubernetes(path) && semver.Compare(now[path], r.Mod.Version) > 0 {
			return fmt.Errorf("%s would rise from %s to %s: run go mod tidy without the test, and try again", path, r.Mod.Version, now[path])
		}
	}
	return nil
}

func report(out io.Writer, before, after *modfile.File) {
	now := required(after)
	fmt.Fprintf(out, "Added simrun, with controller-runtime %s and client-go %s.\n", now[controllerRuntime], now[clientGo])
	if before.Go != nil && before.Go.Version != after.Go.Version {
		fmt.Fprintf(out, "Raised go from %s to %s.\n", before.Go.Version, after.Go.Version)
	}
	for _, r := range before.Require {
		if path := r.Mod.Path; semver.Compare(now[path], r.Mod.Version) > 0 {
			fmt.Fprintf(out, "Raised %s from %s to %s.\n", path, r.Mod.Version, now[path])
		}
	}
}
