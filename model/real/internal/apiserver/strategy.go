package apiserver

import (
	"context"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/endpoints/request"
	upstream "k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/kubernetes/pkg/api/legacyscheme"

	"example.com/simrun/model/internal/apiserver/rest"
)

// administrator makes every request: there is no authorization here.
var administrator = &user.DefaultInfo{Name: "admin", Groups: []string{user.SystemPrivilegedGroup}}

// strategy is one kind's [rest.Strategy].
type strategy struct {
	registered
	plugins *plugins
}

// Default also takes the object through its internal type, as upstream's decoder does.
// That is what moves a Secret's stringData, for one.
func (strategy) Default(object rest.Object) {
	scheme, kind := legacyscheme.Scheme, object.GetObjectKind().GroupVersionKind()
	scheme.Default(object)
	internal, err := scheme.UnsafeConvertToVersion(object, runtime.InternalGroupVersioner)
	if err != nil {
		return // Prepare meets the same error, and refuses the write.
	}
	converted, err := scheme.UnsafeConvertToVersion(internal, kind.GroupVersion())
	if err == nil {
		reflect.ValueOf(object).Elem().Set(reflect.ValueOf(converted).Elem())
	}
}

// Prepare follows upstream's create and update handlers: mutating admission, the
// registry's strategy, and validating admission. They work on internal types.
func (s strategy) Prepare(w rest.Write) (rest.Object, error) {
	kind := w.Object.GetObjectKind().GroupVersionKind()
	object, old, err := internalVersions(w)
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	verb, operation, options := "create", admission.Create, runtime.Object(&metav1.CreateOptions{})
	if old != nil {
		verb, operation, options = "update", admission.Update, &metav1.UpdateOptions{}
	}
	ctx := contextOf(w, verb)
	attributes := admission.NewAttributesRecord(object, old, kind, w.Object.GetNamespace(), w.Object.GetName(),
		w.Resource, string(w.Subresource), operation, options, false, administrator)

	err = s.plugins.admit(ctx, attributes)
	if err != nil {
		return nil, err
	}
	if old == nil {
		err = upstream.BeforeCreate(s.main, ctx, object)
	} else {
		err = upstream.BeforeUpdate(s.forUpdate(w.Subresource), ctx, object, old)
	}
	if err != nil {
		return nil, err
	}
	err = s.plugins.validate(ctx, attributes)
	if err != nil {
		return nil, err
	}
	stored, err := legacyscheme.Scheme.UnsafeConvertToVersion(object, kind.GroupVersion())
	if err != nil {
		return nil, err
	}
	// Upstream defaults an object again when it reads it from etcd.
	legacyscheme.Scheme.Default(stored)
	return stored.(rest.Object), nil
}

func internalVersions(w rest.Write) (object, old runtime.Object, err error) {
	object, err = legacyscheme.Scheme.UnsafeConvertToVersion(w.Object, runtime.InternalGroupVersioner)
	if err != nil || w.Old == nil {
		return object, nil, err
	}
	// This one copies: strategies move parts of old into the new object, and change them.
	old, err = legacyscheme.Scheme.ConvertToVersion(w.Old, runtime.InternalGroupVersioner)
	return object, old, err
}

func contextOf(w rest.Write, verb string) context.Context {
	ctx := request.WithUser(request.WithNamespace(context.Background(), w.Object.GetNamespace()), administrator)
	return request.WithRequestInfo(ctx, &request.RequestInfo{
		IsResourceRequest: true, Verb: verb, APIGroup: w.Resource.Group, APIVersion: w.Resource.Version, Resource: w.Resource.Resource,
		Subresource: string(w.Subresource), Namespace: w.Object.GetNamespace(), Name: w.Object.GetName(),
	})
}
