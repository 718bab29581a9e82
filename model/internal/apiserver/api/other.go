package api

import "example.com/simrun/scenarios/spec"

// Other is an object of a kind with no model. All but its metadata is opaque, so
// only the HTTP front can change it, and that keeps its generation.
type Other struct{ Meta }

// buildOther panics if it is given a modelled object, whose kind lacks a row in kinds.
func buildOther(m Meta, declared spec.Object) Object {
	m.Original = declared.(spec.Other).Manifest
	return &Other{Meta: m}
}

// Clone implements [Object].
func (o *Other) Clone() Object { return Copy(o) }

func (o *Other) replicas() int                { return 0 }
func (o *Other) sameSpec(Object) bool         { return true }
func (o *Other) takeSpec(Object)              {}
func (o *Other) set(spec.Change)              {}
func (o *Other) describe() string             { return "" }
func (o *Other) describeUpdate(Object) string { return "" }
