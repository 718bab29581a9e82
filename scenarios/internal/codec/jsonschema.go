package codec

import (
	"encoding/json"
	"regexp"
	"strings"

	"example.com/simrun/scenarios/internal/lists"
)

// Schema is the part of JSON Schema that the format needs.
type Schema struct {
	Dialect     string `json:"$schema,omitempty"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`

	Type    []string    `json:"type,omitempty"`
	Enum    []string    `json:"enum,omitempty"`
	Const   json.Number `json:"const,omitempty"`
	Pattern string      `json:"pattern,omitempty"`
	Minimum *int64      `json:"minimum,omitempty"`
	Maximum *int64      `json:"maximum,omitempty"`

	Items             *Schema            `json:"items,omitempty"`
	Required          []string           `json:"required,omitempty"`
	Properties        map[string]*Schema `json:"properties,omitempty"`
	PatternProperties map[string]*Schema `json:"patternProperties,omitempty"`
	// Additional is false or a schema.
	Additional any       `json:"additionalProperties,omitempty"`
	AnyOf      []*Schema `json:"anyOf,omitempty"`

	Ref         string             `json:"$ref,omitempty"`
	Definitions map[string]*Schema `json:"definitions,omitempty"`
}

const durationPattern = `\s*\+?([0-9.]+\s*[a-zA-Zµμ]+\s*)+`

// digitsPattern allows what Digits strips.
const digitsPattern = `\s*\+?[0-9_]+(\.0)?\s*`

var (
	// AnyText allows a number or a boolean too, as text need not be quoted.
	AnyText = Typed("string", "number", "boolean")
	// NameSchema allows what ParseName does.
	NameSchema     = &Schema{Type: AnyText.Type, Pattern: `^[^/*]+$`}
	durationSchema = Matching("^" + durationPattern + "$")
	// TimingSchema allows a duration, a range of them, or never.
	TimingSchema   = Matching(`^(\s*` + anyCase("never") + `\s*|` + durationPattern + `(\.\.` + durationPattern + `)?)$`)
	seedSchema     = &Schema{Type: []string{"integer", "string"}, Pattern: "^" + digitsPattern + "$", Minimum: new(int64(0))}
	boundSchema    = &Schema{Type: []string{"integer", "string"}, Pattern: "^" + digitsPattern + `%?\s*$`, Minimum: new(int64(0))}
	quantitySchema = &Schema{Type: []string{"number", "string"}, Pattern: `^\s*\+?[0-9.\s]+[a-zA-Z\s]*[-+]?[0-9]*\s*$`, Minimum: new(int64(0))}
	boolSchema     = AnyOf(Typed("boolean"), wordsSchema([]string{"true", "false", "yes", "no", "on", "off"}))
)

// Typed allows any value of some JSON types.
func Typed(types ...string) *Schema { return &Schema{Type: types} }

// AnyOf allows what any of the schemas does.
func AnyOf(schemas ...*Schema) *Schema { return &Schema{AnyOf: schemas} }

// Defined refers to one of the root's Definitions.
func Defined(name string) *Schema { return &Schema{Ref: "#/definitions/" + name} }

// Matching allows the strings that match a regular expression.
func Matching(pattern string) *Schema {
	return &Schema{Type: []string{"string"}, Pattern: pattern}
}

// EnumOf allows only some words, in any letter case. An editor offers them as they are given.
func EnumOf[T ~string](values []T) *Schema {
	words := lists.Map(values, func(v T) string { return string(v) })
	return AnyOf(&Schema{Enum: words}, wordsSchema(words))
}

func wordsSchema(words []string) *Schema {
	return Matching(`^\s*(` + strings.Join(lists.Map(words, anyCase), "|") + `)\s*$`)
}

// anyCase is a pattern for a word in any letter case. JSON Schema's patterns have no flags.
func anyCase(word string) string {
	return lowerCaseLetter.ReplaceAllStringFunc(regexp.QuoteMeta(strings.ToLower(word)), func(c string) string { return "[" + c + strings.ToUpper(c) + "]" })
}

var lowerCaseLetter = regexp.MustCompile(`[a-z]`)

// wholeSchema allows quoted numbers too.
func wholeSchema(least, most int64) *Schema {
	return &Schema{Type: []string{"integer", "string"}, Pattern: "^" + digitsPattern + "$", Minimum: &least, Maximum: &most}
}

// OneOrMany allows a list of items, or one item alone.
func OneOrMany(item *Schema) *Schema {
	return AnyOf(&Schema{Type: []string{"array"}, Items: item}, item)
}

// MappingOf allows a mapping whose keys are the user's own.
func MappingOf(value *Schema) *Schema {
	return &Schema{Type: []string{"object"}, Additional: value}
}

// ClosedObject allows only the keys that are then added to its Properties.
func ClosedObject() *Schema {
	return &Schema{Type: []string{"object"}, Properties: map[string]*Schema{}, Additional: false}
}

// Described is a copy of the schema, with help for editors to show.
func (s *Schema) Described(help string) *Schema {
	described := *s
	described.Description = help
	return &described
}

// Schema allows the table's keys and no others.
func (t Table[T]) Schema() *Schema { return t.AddTo(ClosedObject()) }

// AddTo adds the table's keys to an object's schema, and returns that.
func (t Table[T]) AddTo(object *Schema) *Schema {
	for _, f := range t {
		object.Properties[f.Name] = AnyOf(f.Schema, Typed("null")).Described(f.Help) // an empty field keeps its default
		if f.required {
			object.Properties[f.Name] = f.Schema.Described(f.Help)
			object.Required = append(object.Required, f.Name)
		}
	}
	return object
}
