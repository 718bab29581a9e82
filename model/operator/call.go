package operator

import (
	"context"
	"fmt"
	"slices"

	"example.com/simrun/model/internal/host/ctrlruntime"
	"example.com/simrun/scenarios/spec"
)

var callVerbs = []spec.RequestVerb{spec.RequestGet, spec.RequestList, spec.RequestCreate, spec.RequestUpdate, spec.RequestPatch, spec.RequestDelete}

// Call makes a method of a fake, such as a cloud or a database, a request of the
// operator's. It takes time, the operator may crash before the reply, and a fail step
// that names the resource loses the request or its reply. [Explore] tries all three.
//
// serve is the fake's work. It runs when the request arrives, never beside another, and
// must not wait for anything. Call returns its error, or the fault's.
//
// ctx must come from the operator's: a reconcile's, a runnable's, or that of Start. With
// any other, as in a check or a unit test, Call just calls serve.
func Call(ctx context.Context, verb spec.RequestVerb, resource spec.Resource, serve func() error) error {
	if !slices.Contains(callVerbs, verb) || resource == "" {
		return fmt.Errorf("operator.Call needs a resource and one of the verbs %v, not %q and %q", callVerbs, resource, verb)
	}
	return ctrlruntime.CallOutside(ctx, verb, resource, serve)
}
