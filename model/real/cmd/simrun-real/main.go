// Simrun-real is simrun's real engine: Kubernetes' own code, in virtual time. Build it
// with `make real`.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"example.com/simrun/model/internal/child"
	"example.com/simrun/model/real/internal/coverage"
	"example.com/simrun/model/real/internal/engine"
	"example.com/simrun/model/real/internal/simruntime"
	"example.com/simrun/model/real/internal/virtual"
)

// commands are what the program's one argument may be.
var commands = map[string]func(stdin io.Reader, stdout io.Writer) error{
	child.Command: serve,
	"version":     printVersion,
}

func main() {
	err := run(os.Args[1:], os.Stdin, os.Stdout)
	if err != nil {
		fmt.Fprintln(os.Stderr, "simrun-real:", err)
		os.Exit(2)
	}
}

func run(args []string, stdin io.Reader, stdout io.Writer) error {
	err := simruntime.Check()
	if err != nil {
		return err
	}
	if len(args) != 1 || commands[args[0]] == nil {
		return errors.New("usage: simrun-real " + strings.Join(slices.Sorted(maps.Keys(commands)), "|"))
	}
	return commands[args[0]](stdin, stdout)
}

// serve makes one run for simrun.
func serve(stdin io.Reader, stdout io.Writer) error {
	os.Stdout = os.Stderr // what a component prints must not reach the parent's pipe
	return child.Serve(stdin, stdout, child.Backend{Refusal: engine.Refusal, Play: engine.Play, Coverage: coverage.Reached})
}

// A build says what this program was made from.
type build struct {
	Go string `json:"go"`
	// Kubernetes is the module's version, or the folder that K8S named.
	Kubernetes string            `json:"kubernetes"`
	Releases   []virtual.Release `json:"releases"`
}

func printVersion(_ io.Reader, stdout io.Writer) error {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return errors.New("this program has no record of its modules")
	}
	b := build{Go: runtime.Version(), Releases: virtual.Releases()}
	for _, module := range info.Deps {
		if module.Path != "k8s.io/kubernetes" {
			continue
		}
		b.Kubernetes = module.Version
		if module.Replace != nil {
			b.Kubernetes = module.Replace.Path
		}
	}
	return json.NewEncoder(stdout).Encode(b)
}
