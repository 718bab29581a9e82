package format_test

import "testing"

func TestSchemaAcceptsTheLooseFormsThatParseDoes(t *testing.T) {
	validate := schemaValidator(t)
	for _, body := range []string{
		"description:\npods:\nsteps:", "images: {v2: }", "pods: {name: a, image: , labels: {a: }}", "pods: [{name: 1.5}, {name: true}]",
		`deployments: {name: a, paused: "true", replicas: "+1_0", maxSurge: " 25% ", strategy: rollingUPDATE}`,
		`jobs: {name: a, suspend: "No", completions: "3.0", cpu: "250 m", memory: "1e+3", grace: "+1m 30s"}`,
		`images: {v1: {ready: Never, exits: "1s .. 2s"}}`, "era: Modern\nchecks: [No-Leak]", `settings: {queue: Real-FIFO}`,
		"steps: {at: 1s, after: , restart: scheduler, for: }",
	} {
		parseBody(t, body)
		err := validate([]byte(preamble + body))
		if err != nil {
			t.Errorf("the schema refuses %s: %.300s", body, err)
		}
	}
}
