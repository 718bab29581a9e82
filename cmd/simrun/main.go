// Simrun is a deterministic simulator of races in Kubernetes. docs/commands.md
// describes its commands.
package main

import (
	"os"

	"example.com/simrun/cmd/simrun/internal/console"
	"example.com/simrun/cmd/simrun/internal/heap"
)

func main() {
	heap.Pace()
	a := app{Console: console.Console{Out: os.Stdout, Err: os.Stderr}, stdin: os.Stdin}
	os.Exit(int(a.execute(os.Args[1:])))
}
