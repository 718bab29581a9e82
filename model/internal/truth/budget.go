package truth

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var budgetKind = kind{
	fields: []spec.Field{spec.FieldDisruptionsAllowed},
	summarise: func(s *State, key *api.Key, sum *Summary) {
		if budget := api.As[*api.Budget](s.Store.Get(key)); budget != nil {
			sum.DisruptionsAllowed = budget.Status.DisruptionsAllowed
		}
	},
}
