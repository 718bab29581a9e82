// Package spec is the scenario file format: reading, validating and writing it,
// the settings and eras, and Kubernetes manifests.
//
// Its types are the resolved form of a file. Every default has been applied and
// every name checked, so a zero field means zero.
//
// The types are aliases, and each lists its fields and methods here. Follow an alias
// to its definition for what each field means:
//
//	go doc example.com/simrun/scenarios/internal/spec.Scenario
package spec
