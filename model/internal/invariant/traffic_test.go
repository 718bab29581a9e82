package invariant

import (
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// served is a Service whose one slice lists two running pods at the start.
type served struct {
	*world
	service *api.Service
	slice   *api.Key
	pods    []*api.Pod
}

func serving(play func(served)) func(*world) {
	return func(w *world) {
		s := served{world: w, slice: w.Store.Key(spec.Ref{Kind: api.KindEndpointSlice, Namespace: spec.DefaultNamespace, Name: "web-1"})}
		s.service = api.As[*api.Service](w.Store.Build(spec.Service{Namespace: spec.DefaultNamespace, Name: "web", Type: spec.ClusterIP, Selector: labels.Set{"app": "web"}}))
		w.Seed(s.service)
		for range 2 {
			pod := w.running(nil)
			pod.Labels, s.pods = s.service.Selector, append(s.pods, pod)
		}
		w.Seed(&api.EndpointSlice{Meta: api.Meta{Key: s.slice, Owners: s.service.AsController()}, Service: s.service.Key, Endpoints: endpointsOf(s.pods)})
		play(s)
	}
}

func endpointsOf(pods []*api.Pod) (endpoints []api.Endpoint) {
	for _, pod := range pods {
		endpoints = append(endpoints, api.Endpoint{Pod: pod.Key, UID: pod.UID, Ready: true, Serving: true})
	}
	return endpoints
}

func (s served) list(pods ...*api.Pod) {
	slice := api.Copy(api.As[*api.EndpointSlice](s.Store.Get(s.slice)))
	slice.Endpoints = endpointsOf(pods)
	s.must(s.Store.Update(api.Author{Name: spec.EndpointSliceController}, slice))
}

func (s served) crash(pod *api.Pod) { s.runtime.Crash(s.runtime.Find(pod.UID)) }

func TestLostTraffic(t *testing.T) {
	stopAfter := func(wait time.Duration) func(*world) {
		return serving(func(s served) {
			s.list(s.pods[1])
			s.wait(wait)
			s.crash(s.pods[0])
		})
	}
	judgeAll(t, spec.NoLostTraffic, []history{
		{"a listed pod stops", 1, serving(func(s served) { s.crash(s.pods[0]) })},
		{"it stops before traffic has followed", 1, stopAfter(99 * time.Millisecond)},
		{"it stops after", 0, stopAfter(time.Second)},
		{"it is listed again once it has stopped", 1, serving(func(s served) {
			s.list(s.pods[1])
			s.wait(time.Second)
			s.crash(s.pods[0])
			s.list(s.pods...)
		})},
		{"the last endpoint goes", 1, serving(func(s served) {
			s.list()
			s.list(s.pods[0])
			if sum := s.Summary(s.service.Key); sum.Endpoints != 1 || sum.MinEndpoints != 0 {
				s.Errorf("the summary is %+v", sum)
			}
		})},
		{"the Service has been deleted", 0, serving(func(s served) {
			s.remove(user, s.service)
			s.crash(s.pods[0])
			s.list()
		})},
	})
}
