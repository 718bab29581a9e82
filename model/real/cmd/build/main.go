// Build runs Go's tools on this module with the runtime overlay, always with the same
// flags, so that Kubernetes is compiled once for all of them. The Makefile calls it.
//
//	go run ./cmd/build [-k8s PATH] COMMAND [ARGUMENT...]
//
// COMMAND is go, or a program that runs go, such as golangci-lint.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"

	"example.com/simrun/internal/overlay"
)

// flags are part of the key of everything in the build cache. -trimpath keeps folders
// out of that key, so clones share it, and so do the unchanged packages of a copy of
// Kubernetes. Debugging information would take a good part of the time.
const flags = "-trimpath -buildvcs=false -gcflags=all=-dwarf=false -ldflags=-w"

func main() {
	k8s := flag.String("k8s", "", "use the Kubernetes source at this `path` in place of the release in go.mod")
	flag.Parse()
	if flag.NArg() == 0 {
		fmt.Fprintln(os.Stderr, "usage: build [-k8s PATH] COMMAND [ARGUMENT...]")
		os.Exit(2)
	}
	err := run(*k8s, flag.Args())
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "build:", err)
		os.Exit(2)
	}
}

func run(k8s string, command []string) error {
	tools, err := overlay.Find()
	if err != nil {
		return err
	}
	tools.Flags = flags
	if k8s != "" {
		dir, err := os.MkdirTemp("", "simrun-modfile-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir) //nolint:errcheck // Two small files in the temporary folder.
		modfile, err := writeModfile(".", k8s, dir)
		if err != nil {
			return err
		}
		// A checkout may need other versions than ours, which Go then adds to the copy.
		tools.Flags += ` "-modfile=` + modfile + `" -mod=mod`
	}
	cmd := tools.Command(command[0], command[1:]...)
	cmd.Env = append(cmd.Env, "GOWORK=off", "CGO_ENABLED=0")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}
