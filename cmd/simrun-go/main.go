// Simrun-go is the go command with simrun's changes to Go's runtime, under which an
// operator's test replays exactly. docs/operator-builds.md is the guide.
//
//	go run example.com/simrun/cmd/simrun-go test ./internal/controller
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"example.com/simrun/internal/overlay"
)

const usage = `simrun-go is the go command with simrun's changes to Go's runtime, under which an operator's
test replays exactly. They make crypto/rand predictable, so it builds only tests.

usage: simrun-go test [FLAGS] [PACKAGES]`

func main() {
	err := run(os.Args[1:])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

func run(args []string) error {
	if len(args) == 0 || args[0] != "test" {
		return errors.New(usage)
	}
	for _, arg := range args {
		switch name, _, _ := strings.Cut(strings.Replace(arg, "--", "-", 1), "="); name {
		case "-overlay":
			return errors.New("simrun-go: -overlay would take the place of simrun's own")
		case "-race":
			return errors.New("simrun-go: -race orders goroutines by chance; use it with plain go test")
		}
	}
	tools, err := overlay.Find()
	if err != nil {
		return fmt.Errorf("simrun-go: %w", err)
	}
	cmd := tools.Command("go", args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}
