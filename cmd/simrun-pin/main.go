// Simrun-pin adds simrun to an operator's module, and keeps the operator's own versions
// of Kubernetes' libraries, which Go would raise to simrun's. docs/operator-builds.md is
// the guide.
//
//	go -C PATH/TO/simrun run ./cmd/simrun-pin "$PWD"
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const usage = `simrun-pin adds a checkout of simrun to the module in a folder, given by its absolute path,
and keeps the module's own versions of Kubernetes' libraries.

usage: go -C PATH/TO/simrun run ./cmd/simrun-pin "$PWD"`

func main() {
	err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

func run(args []string) error {
	// A relative path would start from the checkout, not from where the user stands.
	if len(args) != 1 || !filepath.IsAbs(args[0]) {
		return errors.New(usage)
	}
	checkout, err := os.Getwd()
	if err != nil {
		return err
	}
	err = pin(os.Stdout, checkout, project(args[0]))
	if err != nil {
		return fmt.Errorf("simrun-pin: %w", err)
	}
	return nil
}
