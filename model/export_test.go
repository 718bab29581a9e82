package model

import "example.com/simrun/model/internal/flaw"

// FlawBehind is the flaw of a finding, in the catalog or not, or nil.
func FlawBehind(v VariantResult, f Finding) *flaw.Flaw {
	return flaw.Behind(v.Era, v.Trace, f.symptom())
}
