package rest

import (
	"net/http"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"example.com/simrun/model/internal/apiserver/api"
)

func (s *Server) patch(by api.Author, r *Request, current api.Object) (Response, error) {
	if r.patchType == types.ApplyYAMLPatchType {
		return s.apply(by, r, current)
	}
	if current == nil {
		return Response{}, r.notFound()
	}
	var shape runtime.Object
	if r.resource.goType != nil {
		shape = r.resource.newTyped()
	}
	data, err := r.patched(s.render(r.resource, current).asJSON(), shape)
	if err != nil {
		return Response{}, err
	}
	doc, err := r.resource.decode(data, false)
	if err != nil {
		return Response{}, invalidPatch(err)
	}
	err = r.place(doc)
	if err != nil {
		return Response{}, err
	}
	return s.revise(by, r, current, doc)
}

// patched applies the request's patch to JSON. A strategic patch follows the
// struct tags of shape.
func (r *Request) patched(original []byte, shape runtime.Object) ([]byte, error) {
	if r.patchType == types.JSONPatchType {
		operations, err := jsonpatch.DecodePatch(r.body)
		if err != nil {
			return nil, badRequest(err)
		}
		options := jsonpatch.NewApplyOptions()
		options.AccumulatedCopySizeLimit = maxBody
		data, err := operations.ApplyWithOptions(original, options)
		if err != nil {
			return nil, refusal(http.StatusUnprocessableEntity, metav1.StatusReasonInvalid, "the server rejected our request due to an error in our request: "+err.Error())
		}
		return data, nil
	}
	err := decodeJSON(r.body, new(map[string]any))
	if err != nil {
		return nil, badRequest(err)
	}
	if r.patchType == types.StrategicMergePatchType {
		return strategicpatch.StrategicMergePatch(original, r.body, shape)
	}
	data, err := jsonpatch.MergePatch(original, r.body)
	return data, badRequest(err)
}

// invalidPatch reports a patch whose result cannot be decoded.
func invalidPatch(err error) error {
	return invalid(schema.GroupKind{}, "", field.ErrorList{field.Invalid(field.NewPath("patch"), field.OmitValueType{}, err.Error())})
}
