// Plant puts the faults of the mutation benchmark into a copy of Kubernetes. The Makefile calls it.
//
//	go run ./cmd/plant FOLDER
package main

import (
	"fmt"
	"os"

	"example.com/simrun/model/real/internal/mutant"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: plant FOLDER")
		os.Exit(2)
	}
	err := mutant.Plant(os.Args[1])
	if err != nil {
		fmt.Fprintln(os.Stderr, "plant:", err)
		os.Exit(2)
	}
}
