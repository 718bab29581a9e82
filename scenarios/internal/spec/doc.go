// Package spec defines the types of a scenario, and the settings and eras. The
// released package scenarios/spec has an alias for each type, so an exported field or
// method that is added to one is a promise to users. A function added here is not.
//
// It has that package's name so that %T prints a type as users write it.
package spec
