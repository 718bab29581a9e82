// Simrun is a deterministic simulator of races in Kubernetes. docs/commands.md
// describes its commands.
package main

import (
	"os"
	"os/signal"
	"syscall"

	"example.com/simrun/cmd/simrun/internal/console"
	"example.com/simrun/cmd/simrun/internal/heap"
)

func main() {
	heap.Pace()
	// Writing to a closed pipe must not end the program before its files are saved.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	a := app{Console: console.Console{Out: os.Stdout, Err: os.Stderr}, stdin: os.Stdin}
	os.Exit(int(a.execute(os.Args[1:])))
}
