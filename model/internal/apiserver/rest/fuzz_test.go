package rest_test

import (
	"encoding/json"
	"net/http/httptest"
	"testing"

	"example.com/simrun/model/internal/apiserver/rest/resttest"

	"k8s.io/apimachinery/pkg/types"
)

const (
	allDeployments = "/apis/apps/v1/namespaces/default/deployments"
	oneDeployment  = allDeployments + "/web"
)

var (
	methods = []string{"GET", "POST", "PUT", "PATCH", "DELETE"}
	media   = []string{
		"application/json", "application/yaml", "application/vnd.kubernetes.protobuf", string(types.JSONPatchType),
		string(types.MergePatchType), string(types.StrategicMergePatchType), string(types.ApplyYAMLPatchType),
	}
	oddPaths  = []string{widgets, widgets + "/w", widgets + "/w/scale", oneDeployment, oneDeployment + "/status"}
	oddBodies = []string{"", "null", `{"metadata":null,"spec":null}`, widgetJSON, `[{"op":"replace","path":"","value":null}]`, `{"$patch":"delete"}`}
)

// answerSoundly sends any request at all to a server that holds a Widget and a
// Deployment. choice picks its method and its media type.
func answerSoundly(t *testing.T, choice uint8, path, query, body string) {
	s := newFixture(t)
	ok(t, s.Serve(tester, s.request("POST", widgets, media[0], widgetJSON)).Err)
	ok(t, s.Serve(tester, s.request("POST", allDeployments, media[0], string(resttest.Encode(webDeployment())))).Err)
	in := httptest.NewRequest(methods[int(choice)%len(methods)], "/", nil)
	in.URL.Path, in.URL.RawQuery = path, query
	in.Header.Set("Content-Type", media[int(choice)%len(media)])
	r := s.Catalog().Parse(in, []byte(body))
	response := s.Serve(tester, r)
	if response.Err != nil && response.Changed && r.Ref.Name != "" {
		t.Errorf("%s %s with %q failed, yet changed the store: %v", in.Method, path, body, response.Err)
	}
	if err := json.Unmarshal(response.Body, new(map[string]any)); err != nil {
		t.Errorf("%s %s with %q: the reply %q is not a JSON object: %v", in.Method, path, body, response.Body, err)
	}
}

func TestOddRequests(t *testing.T) {
	for choice := range uint8(len(methods) * len(media)) {
		for _, body := range oddBodies {
			for _, path := range oddPaths {
				answerSoundly(t, choice, path, "fieldManager=m", body)
			}
		}
	}
}

// Its seeds are few, since fuzzing begins only when each has been run.
func FuzzRequest(f *testing.F) {
	for choice := range len(methods) * len(media) {
		path := oddPaths[(choice+choice/len(methods))%len(oddPaths)]
		f.Add(uint8(choice), path, "fieldManager=m", oddBodies[choice%len(oddBodies)])
		f.Add(uint8(choice), oneDeployment, "fieldManager=m&dryRun=All", string(resttest.Encode(webDeployment())))
	}
	f.Fuzz(answerSoundly)
}
