package truth

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// Nothing is due on a budget: its controller rightly leaves one alone whose pods it cannot count.
var budgetKind = kind{
	keeper: spec.DisruptionController,
	fields: []spec.Field{spec.FieldDisruptionsAllowed},
	summarise: func(s *State, key *api.Key, sum *Summary) {
		if budget := api.As[*api.Budget](s.Store.Get(key)); budget != nil {
			sum.DisruptionsAllowed = budget.Status.DisruptionsAllowed
		}
	},
}
