package rest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celmodel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"
)

// customSchema is one version's OpenAPI schema. The work is done by the real
// server's own libraries.
type customSchema struct {
	shape     *structural.Structural
	validator validation.SchemaValidator
	// status judges that field alone. It is nil if the schema has none.
	status validation.SchemaValidator
	// rules compiles the CEL rules. It returns nil if there are none.
	rules func() *cel.Validator
}

// anyFields is the schema that allows everything.
var anyFields = sync.OnceValue(func() *customSchema {
	s, err := newCustomSchema(nil)
	utilruntime.Must(err)
	return s
})

func newCustomSchema(declared *apiextensionsv1.CustomResourceValidation) (*customSchema, error) {
	props := &apiextensions.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}
	if declared != nil && declared.OpenAPIV3Schema != nil {
		props = &apiextensions.JSONSchemaProps{}
		if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(declared.OpenAPIV3Schema, props, nil); err != nil {
			return nil, err
		}
	}
	shape, err := structural.NewStructural(props)
	if err != nil {
		return nil, err
	}
	if errs := structural.ValidateStructural(field.NewPath("openAPIV3Schema"), shape); len(errs) > 0 {
		return nil, fmt.Errorf("the schema is not structural: %w", errs.ToAggregate())
	}
	s := &customSchema{shape: shape}
	s.rules = sync.OnceValue(func() *cel.Validator { return cel.NewValidator(shape, true, celconfig.PerCallLimit) })
	s.validator, _, err = validation.NewSchemaValidator(props)
	if status, declared := props.Properties["status"]; declared && err == nil {
		s.status, _, err = validation.NewSchemaValidator(&status)
	}
	return s, err
}

// coerce drops unknown fields and fills in defaults.
func (s *customSchema) coerce(fields map[string]any) error {
	meta, found, err := objectmeta.GetObjectMeta(fields, false)
	if err != nil {
		return err
	}
	pruning.Prune(fields, s.shape, true)
	defaulting.PruneNonNullableNullsWithoutDefaults(fields, s.shape)
	if err := objectmeta.Coerce(nil, fields, s.shape, false, false); err != nil {
		return err
	}
	defaulting.Default(fields, s.shape)
	if !found {
		return nil
	}
	return objectmeta.SetObjectMeta(fields, meta)
}

// validate judges a new object or, unless old is nil, an update. An update may
// keep a value that is already invalid.
func (s *customSchema) validate(sub Subresource, doc, old *document) (errs field.ErrorList) {
	var before any
	var options []cel.Option
	if old == nil {
		errs = validation.ValidateCustomResource(nil, doc.Object, s.validator)
	} else {
		pair := common.NewCorrelatedObject(doc.Object, old.Object, &celmodel.Structural{Structural: s.shape})
		switch status, has := doc.Object["status"]; {
		case sub != Status:
			errs = validation.ValidateCustomResourceUpdate(nil, doc.Object, old.Object, s.validator, validation.WithRatcheting(pair))
		case has && s.status != nil:
			errs = validation.ValidateCustomResourceUpdate(field.NewPath("status"), status, old.Object["status"], s.status, validation.WithRatcheting(pair.Key("status")))
		}
		before, options = old.Object, []cel.Option{cel.WithRatcheting(pair)}
	}
	errs = append(errs, listtype.ValidateListSetsAndMaps(nil, s.shape, doc.Object)...)
	if rules := s.rules(); rules != nil && len(errs) == 0 {
		errs, _ = rules.Validate(context.Background(), nil, s.shape, doc.Object, before, celconfig.RuntimeCELCostBudget, options...)
	}
	return errs
}

// withoutByteOrderMark reads UTF-8, or UTF-16 that has a mark, as plain UTF-8.
func withoutByteOrderMark(data []byte) io.Reader {
	return transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop))
}
