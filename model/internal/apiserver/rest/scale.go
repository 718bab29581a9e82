package rest

import (
	"net/http"
	"strings"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var scaleKind = autoscalingv1.SchemeGroupVersion.WithKind("Scale")

// scalePaths says where a kind keeps the fields of a Scale.
type scalePaths struct {
	wanted, observed, selector string
	// plainSelector marks a built-in kind whose selector is a set of labels.
	plainSelector bool
}

func customScale(declared *apiextensionsv1.CustomResourceSubresourceScale) *scalePaths {
	if declared == nil {
		return nil
	}
	paths := &scalePaths{wanted: strings.TrimPrefix(declared.SpecReplicasPath, "."), observed: strings.TrimPrefix(declared.StatusReplicasPath, ".")}
	if declared.LabelSelectorPath != nil {
		paths.selector = strings.TrimPrefix(*declared.LabelSelectorPath, ".")
	}
	return paths
}

// scale serves the scale subresource. An apply to it acts as a merge patch.
func (s *Server) scale(by api.Author, r *Request, current api.Object) (Response, error) {
	old := s.document(r.resource, current)
	view := encode(r.resource.scaleOf(old))
	if r.Verb == spec.RequestGet {
		return Response{Code: http.StatusOK, Body: view, Object: current}, nil
	}
	wanted, err := r.wantedScale(view, current)
	if err != nil {
		return Response{}, err
	}
	doc := old.DeepCopy()
	err = unstructured.SetNestedField(doc.Object, int64(wanted.Spec.Replicas), strings.Split(r.resource.scale.wanted, ".")...)
	if err != nil {
		return Response{}, err
	}
	if wanted.ResourceVersion != "" {
		doc.SetResourceVersion(wanted.ResourceVersion)
	}
	response, err := s.revise(by, r, current, r.resource.typed(doc))
	if err == nil {
		response.Body = encode(r.resource.scaleOf(parse(response.Body)))
	}
	return response, err
}

// wantedScale is the Scale that an update or a patch asks for.
func (r *Request) wantedScale(view []byte, current api.Object) (wanted *autoscalingv1.Scale, err error) {
	wanted, data := &autoscalingv1.Scale{}, r.body
	if r.Verb == spec.RequestPatch {
		data, err = r.patched(view, wanted)
		if err != nil {
			return nil, err
		}
	}
	err = decodeJSON(data, wanted)
	if err != nil {
		return nil, badRequest(err)
	}
	err = r.place(wanted)
	if err != nil {
		return nil, err
	}
	if err := r.checkUID(wanted, current); err != nil {
		return nil, err
	}
	if r.resource.goType == nil {
		return wanted, nil
	}
	errs := validation.ValidateNonnegativeField(int64(wanted.Spec.Replicas), field.NewPath("spec", "replicas"))
	return wanted, invalid(scaleKind.GroupKind(), r.Ref.Name, errs)
}

func (r *resource) scaleOf(doc *document) *autoscalingv1.Scale {
	wanted, _ := lookUp(doc, r.scale.wanted).(int64)
	observed, _ := lookUp(doc, r.scale.observed).(int64)
	return &autoscalingv1.Scale{
		TypeMeta: metav1.TypeMeta{APIVersion: "autoscaling/v1", Kind: "Scale"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace: doc.GetNamespace(), Name: doc.GetName(), UID: doc.GetUID(),
			ResourceVersion: doc.GetResourceVersion(), CreationTimestamp: doc.GetCreationTimestamp(),
		},
		Spec:   autoscalingv1.ScaleSpec{Replicas: int32(wanted)},
		Status: autoscalingv1.ScaleStatus{Replicas: int32(observed), Selector: r.selectorText(doc)},
	}
}

func (r *resource) selectorText(doc *document) string {
	value := lookUp(doc, r.scale.selector)
	if r.goType == nil {
		text, _ := value.(string)
		return text
	}
	if r.scale.plainSelector {
		var set labels.Set
		mustDecode(encode(value), &set)
		return set.String()
	}
	var selector metav1.LabelSelector
	mustDecode(encode(value), &selector)
	return metav1.FormatLabelSelector(&selector)
}
