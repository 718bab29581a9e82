package static

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"syscall"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/model/real/internal/node/version"
	"example.com/simrun/scenarios/spec"
)

// Site answers one life's requests for its manifest URL.
type Site struct {
	life     *guest.Life
	origin   *source.Origin
	config   *timing.Config
	versions *version.Index
	answered bool
}

// NewSite returns the site of a new life.
func NewSite(life *guest.Life, origin *source.Origin, config *timing.Config, versions *version.Index) *Site {
	return &Site{life: life, origin: origin, config: config, versions: versions}
}

// RoundTrip implements [http.RoundTripper].
func (s *Site) RoundTrip(request *http.Request) (*http.Response, error) {
	var body []byte
	err := s.life.Park(request.Context(), guest.Gate{Heartbeat: true}, func(release func()) {
		wire := s.origin.Feed.Wire.Thread()
		wire.After(s.config.Message, func() {
			wire.After(s.config.Message, func() {
				if request.Context().Err() == nil && connects(s.life.Kernel, s.origin) {
					body = s.document()
				}
				release()
			})
		})
	})
	if err != nil {
		return nil, err
	}
	if body == nil {
		return nil, syscall.ECONNREFUSED
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(body)), Request: request}, nil
}

// document lists all of the pods, so one broken manifest spoils it.
func (s *Site) document() []byte {
	pods, broken := s.origin.Revision(s.origin.Served(!s.answered))
	s.answered = true
	list := &v1.PodList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "PodList"}}
	for _, pod := range pods {
		list.Items = append(list.Items, *s.versions.Manifest(pod, spec.SourceHTTP))
	}
	return encode(list, slices.ContainsFunc(broken, func(key *api.Key) bool { return pods.Get(key) != nil }))
}
