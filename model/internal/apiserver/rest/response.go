package rest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"example.com/simrun/model/internal/apiserver/api"
)

// Response is the reply to a request.
type Response struct {
	Code int
	// Body is JSON unless the client can have protobuf. It may be shared, so it must not be changed.
	Body []byte
	// Object, unless nil, is the stored version that was read, written or deleted.
	Object api.Object
	// Changed reports whether the request changed the store.
	Changed bool
	// Err is what Body says, if the request failed.
	Err error
	// mediaType is empty for JSON.
	mediaType string
}

// HTTP is the response as a RoundTripper returns it.
func (r Response) HTTP(in *http.Request) *http.Response {
	header := http.Header{"Content-Type": {cmp.Or(r.mediaType, runtime.ContentTypeJSON)}}
	if seconds, ok := apierrors.SuggestsClientDelay(r.Err); ok && seconds > 0 {
		header.Set("Retry-After", strconv.Itoa(seconds))
	}
	return &http.Response{
		StatusCode: r.Code, Status: fmt.Sprintf("%d %s", r.Code, http.StatusText(r.Code)),
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Request: in,
		Header: header, Body: io.NopCloser(bytes.NewReader(r.Body)), ContentLength: int64(len(r.Body)),
	}
}

// Failure is the Status that reports an error. An API error keeps its code,
// api.ErrUnavailable is 503, api.ErrExpired is 410, and any other is 500.
func Failure(err error) Response {
	var known *apierrors.StatusError
	switch {
	case errors.As(err, &known):
	case errors.Is(err, api.ErrUnavailable):
		known = apierrors.NewServiceUnavailable(err.Error())
	case errors.Is(err, api.ErrExpired):
		known = apierrors.NewResourceExpired("too old resource version")
	case errors.Is(err, api.ErrInjected):
		known = apierrors.NewInternalError(err)
	default:
		known = refusal(http.StatusInternalServerError, metav1.StatusReasonUnknown, err.Error())
	}
	status := known.Status()
	status.TypeMeta = metaType("Status")
	return Response{Code: int(status.Code), Body: encode(status), Err: known}
}

func refusal(code int32, reason metav1.StatusReason, message string) *apierrors.StatusError {
	return &apierrors.StatusError{ErrStatus: metav1.Status{Status: metav1.StatusFailure, Code: code, Reason: reason, Message: message}}
}

// created acknowledges a post to a subresource.
func created(object api.Object) Response {
	status := metav1.Status{TypeMeta: metaType("Status"), Status: metav1.StatusSuccess, Code: http.StatusCreated}
	return Response{Code: http.StatusCreated, Body: encode(status), Object: object}
}

// badRequest is nil if err is.
func badRequest(err error) error {
	if err == nil {
		return nil
	}
	return apierrors.NewBadRequest(err.Error())
}

// invalid is nil if errs is empty. It sorts them, since validators walk maps.
func invalid(kind schema.GroupKind, name string, errs field.ErrorList) error {
	if len(errs) == 0 {
		return nil
	}
	slices.SortFunc(errs, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })
	return apierrors.NewInvalid(kind, name, errs)
}

func (r *Request) notFound() error {
	return apierrors.NewNotFound(r.resource.groupResource(), r.Ref.Name)
}

func (r *Request) alreadyExists(m *api.Meta) error {
	err := apierrors.NewAlreadyExists(r.resource.groupResource(), m.Key.Name)
	if m.Deleting() {
		err.ErrStatus.Message = "object is being deleted: " + err.ErrStatus.Message
	}
	return err
}

func (r *Request) conflict(format string, args ...any) error {
	return apierrors.NewConflict(r.resource.groupResource(), r.Ref.Name, fmt.Errorf(format, args...))
}
