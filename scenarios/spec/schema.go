package spec

import (
	"encoding/json"
	"slices"
)

// jsonSchema is the part of JSON Schema that the format needs.
type jsonSchema struct {
	Dialect     string `json:"$schema,omitempty"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`

	Type    []string `json:"type,omitempty"`
	Enum    []string `json:"enum,omitempty"`
	Pattern string   `json:"pattern,omitempty"`
	Minimum *int64   `json:"minimum,omitempty"`
	Maximum *int64   `json:"maximum,omitempty"`

	Items             *jsonSchema            `json:"items,omitempty"`
	Required          []string               `json:"required,omitempty"`
	Properties        map[string]*jsonSchema `json:"properties,omitempty"`
	PatternProperties map[string]*jsonSchema `json:"patternProperties,omitempty"`
	// Additional is false or a schema.
	Additional any           `json:"additionalProperties,omitempty"`
	AnyOf      []*jsonSchema `json:"anyOf,omitempty"`

	Ref         string                 `json:"$ref,omitempty"`
	Definitions map[string]*jsonSchema `json:"definitions,omitempty"`
}

// Schema is a JSON Schema of the file format, for editors. It knows each field and
// its type, in the usual letter case; only [Parse] checks names.
func Schema() []byte {
	root := scenarioFields.schema()
	root.Dialect, root.Title = "http://json-schema.org/draft-07/schema#", "simrun scenario"
	root.PatternProperties = map[string]*jsonSchema{"^" + extensionPrefix: {}}
	root.Definitions = map[string]*jsonSchema{"step": stepSchema(), "object": mixedObjectSchema(), "variant": variantFields.schema()}
	for _, list := range objectLists {
		root.Definitions[string(list.kind)] = anyOf(listedFields[list.kind].schema(), nameSchema)
	}
	data, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		panic(err) // the schema holds only what JSON can
	}
	return append(data, '\n')
}

const durationPattern = `(\s*[0-9.]+\s*[a-zA-Zµμ]+)+\s*`

var (
	anyText        = typed("string", "number", "boolean")
	nameSchema     = &jsonSchema{Type: []string{"string", "integer"}, Pattern: `^[^/*]+$`}
	durationSchema = matching("^" + durationPattern + "$")
	timingSchema   = matching(`^(never|` + durationPattern + `(\.\.` + durationPattern + `)?)$`)
	seedSchema     = &jsonSchema{Type: []string{"integer", "string"}, Pattern: `^[0-9]+$`, Minimum: new(int64(0))}
	boundSchema    = &jsonSchema{Type: []string{"integer", "string"}, Pattern: `^[0-9]+%?$`, Minimum: new(int64(0))}
	quantitySchema = &jsonSchema{Type: []string{"number", "string"}, Pattern: `^[0-9.]+\s*[a-zA-Z]*[0-9]*$`, Minimum: new(int64(0))}

	kubernetesSchema = &jsonSchema{Type: []string{"object"}, Required: []string{"apiVersion", "kind"}}
	manifestSchema   = anyOf(typed("string"), kubernetesSchema)
)

func typed(types ...string) *jsonSchema        { return &jsonSchema{Type: types} }
func anyOf(schemas ...*jsonSchema) *jsonSchema { return &jsonSchema{AnyOf: schemas} }
func defined(name string) *jsonSchema          { return &jsonSchema{Ref: "#/definitions/" + name} }

func matching(pattern string) *jsonSchema {
	return &jsonSchema{Type: []string{"string"}, Pattern: pattern}
}

func enumOf[T ~string](values []T) *jsonSchema {
	return &jsonSchema{Enum: mapped(values, func(v T) string { return string(v) })}
}

// wholeSchema allows quoted numbers too.
func wholeSchema(least, most int64) *jsonSchema {
	return &jsonSchema{Type: []string{"integer", "string"}, Pattern: `^[0-9]+$`, Minimum: &least, Maximum: &most}
}

func oneOrMany(item *jsonSchema) *jsonSchema {
	return anyOf(&jsonSchema{Type: []string{"array"}, Items: item}, item)
}

func mappingOf(value *jsonSchema) *jsonSchema {
	return &jsonSchema{Type: []string{"object"}, Additional: value}
}

func closedObject() *jsonSchema {
	return &jsonSchema{Type: []string{"object"}, Properties: map[string]*jsonSchema{}, Additional: false}
}

func (s *jsonSchema) described(help string) *jsonSchema {
	described := *s
	described.Description = help
	return &described
}

func (t table[T]) schema() *jsonSchema { return t.addTo(closedObject()) }

func (t table[T]) addTo(object *jsonSchema) *jsonSchema {
	for _, f := range t {
		object.Properties[f.name] = f.schema.described(f.help)
		if f.required {
			object.Required = append(object.Required, f.name)
		}
	}
	return object
}

func settingSchema(s *Setting) *jsonSchema {
	switch {
	case len(s.Values) == 0:
		return timingSchema.described(s.Meaning)
	case slices.Contains(s.Values, "true"):
		return anyOf(boolValue.schema, enumOf(s.Values)).described(s.Meaning)
	}
	return enumOf(s.Values).described(s.Meaning)
}

func mixedObjectSchema() *jsonSchema {
	choices := anyOf(kubernetesSchema)
	for _, list := range objectLists {
		object := listedFields[list.kind].schema()
		object.Properties["kind"], object.Required = kindValue.schema, append(object.Required, "kind")
		choices.AnyOf = append(choices.AnyOf, object)
	}
	return choices
}

func stepSchema() *jsonSchema {
	choices := anyOf()
	for _, v := range verbForms {
		step, target := v.parameters.addTo(timingFields.schema()), typed("string")
		for _, list := range objectLists {
			switch v.verb {
			case VerbCreate:
				objectFields[list.kind].addTo(step)
				target = manifestSchema
			case VerbSet:
				changeTables[list.kind].addTo(step)
				// The fields of a kind with no model are not known, but these two are usual.
				step.Properties["spec"], step.Properties["metadata"] = typed("object"), typed("object")
			case VerbExpect:
				wantFields[list.kind].addTo(step)
			}
		}
		if v.verb == VerbApply {
			target = anyOf(oneOrMany(manifestSchema), inventoryFields.schema())
		}
		step.Properties[string(v.verb)] = target.described(v.help)
		step.Required = append(step.Required, string(v.verb))
		step.AnyOf = []*jsonSchema{{Required: []string{"at"}}, {Required: []string{"when"}}}
		choices.AnyOf = append(choices.AnyOf, step)
	}
	return choices
}
