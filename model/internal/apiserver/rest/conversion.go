package rest

import (
	"errors"
	"fmt"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"example.com/simrun/model/internal/apiserver/api"
)

// Converter is the way to custom resources' conversion webhooks.
type Converter interface {
	// Convert answers a ConversionReview, in no time. It returns nil for a kind whose
	// versions differ only in name.
	Convert(to schema.GroupVersionKind, review *apiextensionsv1.ConversionReview) (*apiextensionsv1.ConversionResponse, error)
	// Unreadable hears that a stored object cannot be converted. It is served as it is.
	Unreadable(error)
}

// SetConverter has objects converted between the versions of their CRDs.
func (s *Server) SetConverter(c Converter) { s.converter = c }

// inVersion gives an object's JSON in the version r.
func (s *Server) inVersion(r *resource, data []byte) ([]byte, error) {
	if r.storage == nil {
		return data, nil
	}
	doc := parse(data)
	if doc.GetAPIVersion() == r.apiVersion() {
		return data, nil
	}
	converted, err := s.askConverter(r, data)
	switch {
	case err != nil:
		return nil, fmt.Errorf("conversion webhook for %s failed: %w", doc.GroupVersionKind(), err)
	case converted == nil:
		doc.SetAPIVersion(r.apiVersion())
		return encode(doc.Object), nil
	}
	// Of the metadata, a webhook may change only the labels and annotations.
	labels, annotations := converted.GetLabels(), converted.GetAnnotations()
	copyField(converted, doc, "metadata")
	converted.SetLabels(labels)
	converted.SetAnnotations(annotations)
	return encode(converted.Object), nil
}

// askConverter returns nil if there is no webhook for the kind.
func (s *Server) askConverter(r *resource, data []byte) (*document, error) {
	if s.converter == nil {
		return nil, nil
	}
	response, err := s.converter.Convert(r.gvk, &apiextensionsv1.ConversionReview{
		TypeMeta: metav1.TypeMeta{APIVersion: apiextensionsv1.SchemeGroupVersion.String(), Kind: "ConversionReview"},
		Request:  &apiextensionsv1.ConversionRequest{UID: UID(0), DesiredAPIVersion: r.apiVersion(), Objects: []runtime.RawExtension{{Raw: data}}},
	})
	switch {
	case err != nil || response == nil:
		return nil, err
	case response.Result.Status != metav1.StatusSuccess:
		return nil, errors.New(response.Result.Message)
	case len(response.ConvertedObjects) != 1:
		return nil, fmt.Errorf("it returned %d objects for one", len(response.ConvertedObjects))
	}
	object, err := r.decode(response.ConvertedObjects[0].Raw, false)
	if err != nil {
		return nil, err
	}
	return object.(*document), nil
}

// readIn is a stored object's Original, in the version r.
func (s *Server) readIn(r *resource, object api.Object) []byte {
	m := object.Metadata()
	if s.converter == nil {
		return m.Original
	}
	data, err := s.inVersion(r, m.Original)
	if err != nil {
		s.converter.Unreadable(fmt.Errorf("%s cannot be read as %s: %w", m.Key.Path, r.apiVersion(), err))
		return m.Original
	}
	return data
}

// usersVersion is the version in which a scenario speaks of an object: that of its
// manifest, or else the preferred one. It is nil for a kind that is not served.
func (s *Server) usersVersion(key *api.Key) *resource {
	r := s.catalog.version(key.Kind, "")
	if r == nil || r.storage == nil {
		return r
	}
	return s.catalog.version(key.Kind, parse(s.applied[key]).GetAPIVersion())
}
