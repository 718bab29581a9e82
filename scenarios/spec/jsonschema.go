package spec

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

const durationPattern = `(\s*[0-9.]+\s*[a-zA-Zµμ]+)+\s*`

var (
	anyText        = typed("string", "number", "boolean")
	nameSchema     = &jsonSchema{Type: []string{"string", "integer"}, Pattern: `^[^/*]+$`}
	durationSchema = matching("^" + durationPattern + "$")
	timingSchema   = matching(`^(never|` + durationPattern + `(\.\.` + durationPattern + `)?)$`)
	seedSchema     = &jsonSchema{Type: []string{"integer", "string"}, Pattern: `^[0-9]+$`, Minimum: new(int64(0))}
	boundSchema    = &jsonSchema{Type: []string{"integer", "string"}, Pattern: `^[0-9]+%?$`, Minimum: new(int64(0))}
	quantitySchema = &jsonSchema{Type: []string{"number", "string"}, Pattern: `^[0-9.]+\s*[a-zA-Z]*[0-9]*$`, Minimum: new(int64(0))}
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
