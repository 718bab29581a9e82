package format_test

import (
	"bytes"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"example.com/simrun/scenarios"
	"example.com/simrun/scenarios/spec"
)

func schemaValidator(t *testing.T) func(file []byte) error {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(spec.Schema()))
	compiler := jsonschema.NewCompiler()
	if err != nil || compiler.AddResource("schema.json", document) != nil {
		t.Fatalf("the schema is not JSON: %v", err)
	}
	schema := compiler.MustCompile("schema.json")
	return func(file []byte) error {
		data, err := yaml.YAMLToJSON(file)
		if err != nil {
			return err
		}
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		if err != nil {
			return err
		}
		return schema.Validate(value)
	}
}

func TestSchemaAcceptsTheCatalog(t *testing.T) {
	validate := schemaValidator(t)
	for _, name := range scenarios.Names() {
		data, _ := scenarios.Read(name)
		if err := validate(data); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSchemaAcceptsWhatMarshalWrites(t *testing.T) {
	validate := schemaValidator(t)
	rapid.Check(t, func(t *rapid.T) {
		text := spec.Marshal(drawScenario(t))
		if err := validate(text); err != nil {
			t.Fatalf("%v\nin\n%s", err, text)
		}
	})
}

func TestSchemaRefusesMistakes(t *testing.T) {
	validate := schemaValidator(t)
	for _, body := range []string{
		"pod: []", "duration: 30", "era: 2015", "settings: {queue: fifo}", "checks: [leak]", "pods: [{image: v2}]",
		"pods: [{name: a, replicas: 2}]", "steps: [{restart: scheduler}]", "steps: [{at: 1s, delay: scheduler/pods}]",
		"steps: [{at: 1s, restart: scheduler, crash: pod/a}]", "steps: [{when: {event: boom}, restart: scheduler}]",
	} {
		if validate([]byte(preamble+body)) == nil {
			t.Errorf("the schema accepts %s", body)
		}
	}
}
