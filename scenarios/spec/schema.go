package spec

import (
	"encoding/json"
	"slices"
)

// Schema is a JSON Schema of the file format, for editors. It knows each field and
// its type, in the usual letter case; only [Parse] checks names.
func Schema() []byte {
	root := scenarioFields.schema()
	root.Dialect, root.Title = "http://json-schema.org/draft-07/schema#", "simrun scenario"
	root.PatternProperties = map[string]*jsonSchema{"^" + extensionPrefix: {}}
	root.Definitions = map[string]*jsonSchema{"step": stepSchema(), "object": mixedObjectSchema(), "variant": variantFields.schema()}
	for _, k := range listedKinds {
		root.Definitions[string(k.kind)] = anyOf(k.listed.schema(), nameSchema)
	}
	data, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		panic(err) // the schema holds only what JSON can
	}
	return append(data, '\n')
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
	for _, k := range listedKinds {
		object := k.listed.schema()
		object.Properties["kind"], object.Required = kindValue.schema, append(object.Required, "kind")
		choices.AnyOf = append(choices.AnyOf, object)
	}
	return choices
}

func stepSchema() *jsonSchema {
	choices := anyOf()
	for _, v := range verbForms {
		step, target := v.parameters.addTo(timingFields.schema()), typed("string")
		for _, k := range listedKinds {
			switch v.verb {
			case VerbCreate:
				k.created.addTo(step)
				target = manifestSchema
			case VerbSet:
				k.changes.addTo(step)
				// The fields of a kind with no model are not known, but these two are usual.
				step.Properties["spec"], step.Properties["metadata"] = typed("object"), typed("object")
			case VerbExpect:
				k.wants.addTo(step)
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

var (
	kubernetesSchema = &jsonSchema{Type: []string{"object"}, Required: []string{"apiVersion", "kind"}}
	manifestSchema   = anyOf(typed("string"), kubernetesSchema)
)
