package format_test

import (
	"testing"

	"example.com/simrun/scenarios/spec"
)

func TestHostBindingsSurviveWriting(t *testing.T) {
	s := parseBody(t, `manifests: {apiVersion: v1, kind: Pod, metadata: {name: dns}, spec: {containers: [{name: c, image: v1, ports: [
  {containerPort: 1, hostPort: 80, hostIP: 0.0.0.0}, {containerPort: 2, hostPort: 53, protocol: UDP},
  {containerPort: 3, hostPort: 53}, {containerPort: 4, hostPort: 443, hostIP: "::1"}]}]}}`)
	template := s.Objects[0].(spec.Pod).Template
	wantSame(t, template.HostPorts, []int32{53, 80, 443})
	wantSame(t, template.Bindings(), []spec.HostBinding{
		{Port: 53, Protocol: spec.TCP}, {Port: 53, Protocol: spec.UDP}, {Address: "::1", Port: 443, Protocol: spec.TCP}, {Port: 80, Protocol: spec.TCP},
	})
	again, err := spec.Parse("again.yaml", spec.Marshal(s))
	if err != nil {
		t.Fatal(err)
	}
	wantSame(t, again.Objects[0].(spec.Pod).Template, template)
	for _, text := range []string{"0", "65536", "53/", "53/QUIC", "10.0.0.1"} {
		_, err := spec.Parse("a.yaml", []byte(preamble+"pods: {name: a, hostBinding: \""+text+"\"}"))
		if err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
