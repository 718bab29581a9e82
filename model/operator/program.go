package operator

import (
	"cmp"
	"errors"

	clientscheme "k8s.io/client-go/kubernetes/scheme"

	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/host/ctrlruntime"
)

// program is the operator's code, as the host runs it.
func (op Operator) program() (ctrlruntime.Program, error) {
	p := ctrlruntime.Program{
		Name: processPrefix + op.Name, Scheme: cmp.Or(op.Scheme, clientscheme.Scheme),
		Options: op.Options, Setup: op.Setup, Main: op.Start, BeforeRun: op.BeforeRun, Logger: op.Logger,
	}
	switch {
	case op.Setup == nil && op.Start == nil:
		return p, errors.New("it has no Setup, and no Start")
	case op.Setup != nil && op.Start != nil:
		return p, errors.New("it has both Setup and Start; give Setup for a manager, or Start for plain client-go")
	case op.Start != nil && op.Options != nil:
		return p, errors.New("its Options are for a manager, and with Start it has none")
	case op.Start != nil && len(op.Webhooks) > 0:
		return p, errors.New("its Webhooks must be registered by a Setup; give them to a second Operator that has one")
	}
	var err error
	p.Webhooks, err = rest.ReadWebhooks(op.Webhooks)
	return p, err
}
