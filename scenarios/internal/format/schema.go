package format

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/spec"
)

// Schema is a JSON Schema of the file format, for editors. It knows each field and
// its type, in the usual letter case; only [Parse] checks names.
func Schema() []byte {
	root := scenarioFields.Schema()
	root.Dialect, root.Title = "http://json-schema.org/draft-07/schema#", "simrun scenario"
	root.PatternProperties = map[string]*codec.Schema{"^" + extensionPrefix: {}}
	root.Definitions = map[string]*codec.Schema{"step": stepSchema(), "object": mixedObjectSchema(), "variant": variantFields.Schema()}
	for _, k := range listedKinds {
		root.Definitions[string(k.kind)] = codec.AnyOf(k.listed.Schema(), codec.NameSchema)
	}
	data, err := json.MarshalIndent(root.WithRepeatsShared(), "", "  ")
	if err != nil {
		panic(err) // the schema holds only what JSON can
	}
	return append(data, '\n')
}

func settingSchema(s *spec.Setting) *codec.Schema {
	switch {
	case len(s.Values) == 0:
		return codec.TimingSchema.Described(s.Meaning)
	case slices.Contains(s.Values, "true"):
		return codec.AnyOf(codec.Bool.Schema, codec.EnumOf(s.Values)).Described(s.Meaning)
	}
	return codec.EnumOf(s.Values).Described(s.Meaning)
}

func mixedObjectSchema() *codec.Schema {
	choices := codec.AnyOf(kubernetesSchema)
	for _, k := range listedKinds {
		object := k.listed.Schema()
		object.Properties["kind"], object.Required = kindValue.Schema, append(object.Required, "kind")
		choices.AnyOf = append(choices.AnyOf, object)
	}
	return choices
}

func stepSchema() *codec.Schema {
	choices := codec.AnyOf()
	for _, v := range verbForms {
		step, target := v.parameters.AddTo(timingFields.Schema()), codec.Typed("string")
		for _, k := range listedKinds {
			switch v.verb {
			case spec.VerbCreate:
				k.created.AddTo(step)
				target = manifestSchema
			case spec.VerbSet:
				k.changes.AddTo(step)
				// The fields of a kind with no model are not known, but these two are usual.
				step.Properties["spec"], step.Properties["metadata"] = codec.Typed("object"), codec.Typed("object")
			case spec.VerbExpect, spec.VerbAlways:
				addWants(step, k.wants)
			}
		}
		if v.verb == spec.VerbApply {
			target = codec.AnyOf(codec.OneOrMany(manifestSchema), inventoryFields.Schema())
		}
		step.Properties[string(v.verb)] = target.Described(v.help)
		step.Required = append(step.Required, string(v.verb))
		step.AnyOf = []*codec.Schema{{Required: []string{"at"}}, {Required: []string{"when"}}}
		choices.AnyOf = append(choices.AnyOf, step)
	}
	return choices
}

// addWants allows a kind's wants beside those of other kinds, which may give a field
// another type, and the usual parts of an object with no model.
func addWants(step *codec.Schema, wants codec.Table[[]spec.Want]) {
	for _, part := range []string{"metadata", "spec", "status", "data"} {
		step.Properties[part] = codec.Typed("object")
	}
	for _, f := range wants {
		schema, other := codec.AnyOf(f.Schema, codec.Typed("null")).Described(f.Help), step.Properties[f.Name]
		if other != nil && !reflect.DeepEqual(other, schema) && !slices.ContainsFunc(other.AnyOf, func(s *codec.Schema) bool { return reflect.DeepEqual(s, schema) }) {
			other = codec.AnyOf(other, schema)
		}
		step.Properties[f.Name] = cmp.Or(other, schema)
	}
}

var (
	kubernetesSchema = &codec.Schema{Type: []string{"object"}, Required: []string{"apiVersion", "kind"}}
	manifestSchema   = codec.AnyOf(codec.Typed("string"), kubernetesSchema)
)
