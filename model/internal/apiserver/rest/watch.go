package rest

import (
	"encoding/binary"
	"fmt"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"

	"example.com/simrun/model/internal/apiserver/api"
)

// Stream is the reply that accepts a watch. In its [Response.HTTP], replace the Body
// with the stream and the ContentLength with -1.
func (r *Request) Stream() Response {
	if r.protobufReply {
		return Response{Code: http.StatusOK, mediaType: runtime.ContentTypeProtobuf + ";stream=watch"}
	}
	return Response{Code: http.StatusOK}
}

// InitialEvents is how a watch with [Request.Initial] begins: an ADDED event for
// each object, and the closing bookmark if it asked for one.
func (s *Server) InitialEvents(r *Request, list api.List) []byte {
	var stream []byte
	for _, object := range s.selected(r, list) {
		stream = append(stream, r.event(watch.Added, r.shape(s.render(r.resource, object)))...)
	}
	if r.bookmark {
		stream = append(stream, r.bookmarkEvent(list.Version, map[string]string{metav1.InitialEventsAnnotationKey: "true"})...)
	}
	return stream
}

// Bookmark is the event which says that a watch has been sent every change up to a
// version. It is nil if the watch did not ask for such events.
func (r *Request) Bookmark(version api.Version) []byte {
	if !r.bookmarks {
		return nil
	}
	return r.bookmarkEvent(version, nil)
}

func (r *Request) bookmarkEvent(version api.Version, annotations map[string]string) []byte {
	var mark Object = &metav1.PartialObjectMetadata{TypeMeta: r.itemType()}
	if r.protobufReply {
		mark = r.resource.restore(nil)
	}
	mark.SetResourceVersion(versionText(version))
	mark.SetAnnotations(annotations)
	return r.event(watch.Bookmark, r.shape(&rendering{object: mark}))
}

// Event is the part of a watch's stream that reports a change, or nil if the
// watch does not select it. An object that enters or leaves the selection is
// ADDED or DELETED.
func (s *Server) Event(r *Request, change *api.Change) []byte {
	was, is := s.Selects(r, change.Old), s.Selects(r, change.New)
	switch {
	case was && is:
		return r.event(watch.Modified, r.shape(s.render(r.resource, change.New)))
	case is:
		return r.event(watch.Added, r.shape(s.render(r.resource, change.New)))
	case was:
		last := s.copyOf(r.resource, change.Old)
		last.SetResourceVersion(versionText(change.Version))
		return r.event(watch.Deleted, r.shape(&rendering{object: last}))
	}
	return nil
}

// ErrorEvent ends a watch's stream with a [Failure]. After api.ErrExpired, a
// reflector lists again.
func (r *Request) ErrorEvent(err error) []byte {
	body := Failure(err).Body
	if r.protobufReply {
		var status metav1.Status
		mustDecode(body, &status)
		body = protobufOf(&status)
	}
	return r.event(watch.Error, body)
}

// event frames an object: by its length for protobuf, and as a line for JSON.
func (r *Request) event(kind watch.EventType, object []byte) []byte {
	if !r.protobufReply {
		return fmt.Appendf(nil, "{\"type\":%q,\"object\":%s}\n", kind, object)
	}
	frame := marshal(&metav1.WatchEvent{Type: string(kind), Object: runtime.RawExtension{Raw: object}})
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(frame))), frame...)
}
