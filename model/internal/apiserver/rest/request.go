package rest

import (
	"cmp"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// maxBody is the real server's limit on a request.
const maxBody = 3 << 20

// Subresource is the part of a URL after an object's name.
type Subresource string

// The subresources that are served.
const (
	Status   Subresource = "status"
	Scale    Subresource = "scale"
	Binding  Subresource = "binding"
	Eviction Subresource = "eviction"
	Resize   Subresource = "resize"
	Token    Subresource = "token"
)

// Request is a parsed HTTP request. It never changes.
type Request struct {
	// Answer, unless nil, is the whole reply, which owes nothing to the store: to
	// discovery, to the writing of an Event, or to a malformed request. The other
	// fields may then be unset.
	Answer *Response

	// Verb is RequestDelete for the deletion of a collection too.
	Verb spec.RequestVerb
	// Resource is the plural name, such as "configmaps".
	Resource spec.Resource
	// Ref has no Name for a collection, and no Namespace for all namespaces. In a
	// create, Name is the body's name or else its generateName.
	Ref         spec.Ref
	Subresource Subresource
	DryRun      bool
	// Labels and Fields select from a collection. They are never nil.
	Labels labels.Selector
	Fields fields.Selector

	// Initial says that a watch begins with [Server.InitialEvents] of a list, and
	// goes on from that list's version. Any other watch goes on from From.
	Initial bool
	From    api.Version
	// Timeout, unless zero, is how long a watch should last.
	Timeout time.Duration

	resource *resource
	// body is JSON, unless protobufBody is set: only for a whole object of a built-in kind.
	body                        []byte
	protobufBody, protobufReply bool
	patchType                   types.PatchType
	manager                     string
	force                       bool
	deletion                    metav1.DeleteOptions
	metadataOnly                bool
	// bookmark ends a watch's initial events with one.
	bookmark bool
	// bookmarks lets a watch have others.
	bookmarks bool
}

// Parse reads a request, whose body the caller has read. It touches no store,
// and may be called from any goroutine.
func (c *Catalog) Parse(in *http.Request, body []byte) *Request {
	r := &Request{Verb: spec.RequestGet, Labels: labels.Everything(), Fields: fields.Everything()}
	path := strings.Trim(in.URL.Path, "/")
	routed := c.route(r, strings.Split(path, "/"))
	if !routed {
		r.Answer = c.discover(in.Method, path)
		return r
	}
	err := c.parse(r, in, body)
	if err != nil {
		r.Answer = new(Failure(err))
	} else if r.resource.gvk.Kind == "Event" && r.resource.goType != nil {
		r.Answer = r.answerEvent()
	}
	return r
}

// discover answers a request whose path names no resource.
func (c *Catalog) discover(method, path string) *Response {
	if document, ok := c.discovery()[path]; ok && method == http.MethodGet {
		return &Response{Code: http.StatusOK, Body: document}
	}
	return new(Failure(refusal(http.StatusNotFound, metav1.StatusReasonNotFound, "the server could not find the requested resource")))
}

func (c *Catalog) parse(r *Request, in *http.Request, body []byte) error {
	query := in.URL.Query()
	r.Verb = r.verb(in.Method, query)
	if r.Verb == "" {
		return refusal(http.StatusMethodNotAllowed, metav1.StatusReasonMethodNotAllowed, "the server does not allow this method on the requested resource")
	}
	accept := in.Header.Get("Accept")
	r.metadataOnly = strings.Contains(accept, "as=PartialObjectMetadata")
	r.protobufReply = c.protobuf && r.whole() && !r.metadataOnly && strings.HasPrefix(accept, runtime.ContentTypeProtobuf)
	agent, _, _ := strings.Cut(in.UserAgent(), "/")
	r.manager = cmp.Or(query.Get("fieldManager"), agent)
	err := r.readBody(in.Header.Get("Content-Type"), body)
	if err != nil {
		return err
	}
	if r.Ref.Name == "" && r.Verb != spec.RequestCreate {
		err := r.readSelection(query)
		if err != nil {
			return err
		}
	}
	return r.readOptions(query)
}

// route finds the resource, namespace, name and subresource in a path.
func (c *Catalog) route(r *Request, parts []string) bool {
	var gv schema.GroupVersion
	switch {
	case len(parts) > 2 && parts[0] == "api":
		gv.Version, parts = parts[1], parts[2:]
	case len(parts) > 3 && parts[0] == "apis":
		gv.Group, gv.Version, parts = parts[1], parts[2], parts[3:]
	default:
		return false
	}
	if len(parts) > 2 && parts[0] == "namespaces" && Subresource(parts[2]) != Status {
		r.Ref.Namespace, parts = parts[1], parts[2:]
	}
	res := c.byPath[gv.WithResource(parts[0])]
	if res == nil || len(parts) > 3 || (res.clusterWide && r.Ref.Namespace != "") {
		return false
	}
	parts = append(parts, "", "")
	r.resource, r.Resource, r.Ref.Kind, r.Ref.Name, r.Subresource = res, spec.Resource(res.plural), res.kind(), parts[1], Subresource(parts[2])
	switch r.Subresource {
	case "":
		return r.Ref.Name == "" || r.scoped()
	case Status:
		return res.hasStatus && r.scoped()
	case Scale:
		return res.scale != nil && r.scoped()
	}
	return slices.Contains(res.subresources, r.Subresource) && r.scoped()
}

// whole reports whether the request deals in whole objects of a built-in kind.
func (r *Request) whole() bool {
	return r.resource.goType != nil && (r.Subresource == "" || r.Subresource == Status || r.Subresource == Resize)
}

// scoped reports whether the request has a namespace, if its kind needs one.
func (r *Request) scoped() bool { return r.resource.clusterWide || r.Ref.Namespace != "" }

// verb is empty for a method that the path does not allow.
func (r *Request) verb(method string, query url.Values) spec.RequestVerb {
	named := r.Ref.Name != ""
	posted := r.Subresource == Eviction || r.Subresource == Binding || r.Subresource == Token
	switch {
	case posted && method != http.MethodPost, r.resource.unstable && method != http.MethodGet:
	case r.Subresource == Eviction:
		return spec.RequestDelete
	case posted:
		return spec.RequestCreate
	case method == http.MethodGet && named:
		return spec.RequestGet
	case method == http.MethodGet && isTrue(query, "watch"):
		return spec.RequestWatch
	case method == http.MethodGet:
		return spec.RequestList
	case method == http.MethodPost && !named && r.scoped():
		return spec.RequestCreate
	case method == http.MethodPut && named:
		return spec.RequestUpdate
	case method == http.MethodPatch && named:
		return spec.RequestPatch
	case method == http.MethodDelete && r.Subresource == "" && r.scoped():
		return spec.RequestDelete
	}
	return ""
}

func isTrue(query url.Values, name string) bool {
	value := query.Get(name)
	return query.Has(name) && value != "0" && !strings.EqualFold(value, "false")
}

func (r *Request) readBody(contentType string, body []byte) (err error) {
	if len(body) > maxBody {
		return apierrors.NewRequestEntityTooLargeError(fmt.Sprintf("limit is %d", maxBody))
	}
	media, _, _ := mime.ParseMediaType(contentType)
	accepted := []string{"", runtime.ContentTypeJSON, runtime.ContentTypeYAML, runtime.ContentTypeProtobuf}
	if r.Verb == spec.RequestPatch {
		r.patchType = types.PatchType(media)
		accepted = []string{string(types.JSONPatchType), string(types.MergePatchType), string(types.ApplyYAMLPatchType)}
		if r.resource.goType != nil {
			accepted = append(accepted, string(types.StrategicMergePatchType))
		}
	} else if len(body) == 0 {
		return nil
	}
	switch {
	case !slices.Contains(accepted, media):
		return refusal(http.StatusUnsupportedMediaType, metav1.StatusReasonUnsupportedMediaType,
			"the body of the request was in an unknown format - accepted media types include: "+strings.TrimPrefix(strings.Join(accepted, ", "), ", "))
	case media == runtime.ContentTypeProtobuf && r.whole() && (r.Verb == spec.RequestCreate || r.Verb == spec.RequestUpdate):
		r.protobufBody = true
	case media == runtime.ContentTypeProtobuf:
		body, err = protobufToJSON(body)
	case strings.HasSuffix(media, "yaml"):
		body, err = yaml.YAMLToJSON(body)
	}
	r.body = body
	return badRequest(err)
}

// readSelection reads the options of a request for a collection. A limit is
// ignored, as the API allows, so no continue token is ever valid.
func (r *Request) readSelection(query url.Values) error {
	byLabel, err := labels.Parse(query.Get("labelSelector"))
	if err != nil {
		return badRequest(err)
	}
	byField, err := fields.ParseSelector(query.Get("fieldSelector"))
	if err != nil {
		return badRequest(err)
	}
	for _, term := range byField.Requirements() {
		if term.Field != nameField && term.Field != namespaceField && !slices.Contains(r.resource.selectable, term.Field) && r.resource.gvk.Kind != "Event" {
			return apierrors.NewBadRequest("field label not supported: " + term.Field)
		}
	}
	if query.Get("continue") != "" {
		return apierrors.NewBadRequest("continue key is not valid")
	}
	from, err := strconv.ParseUint(cmp.Or(query.Get("resourceVersion"), "0"), 10, 63)
	if err != nil {
		return badRequest(fmt.Errorf("invalid resource version: %w", err))
	}
	seconds, _ := strconv.ParseUint(query.Get("timeoutSeconds"), 10, 31)
	r.Labels, r.Fields, r.From, r.Timeout = byLabel, byField, api.Version(from), time.Duration(seconds)*time.Second
	r.bookmark, r.bookmarks = isTrue(query, "sendInitialEvents"), isTrue(query, "allowWatchBookmarks")
	r.Initial = r.Verb == spec.RequestWatch && (r.bookmark || from == 0)
	return nil
}

// readOptions reads the options of a write.
func (r *Request) readOptions(query url.Values) error {
	dryRun := query["dryRun"]
	errs, options := metavalidation.ValidateDryRun(field.NewPath("dryRun"), dryRun), "UpdateOptions"
	switch r.Verb {
	case spec.RequestCreate:
		head := r.head()
		r.Ref.Name, options = cmp.Or(r.Ref.Name, head.Name, head.GenerateName), "CreateOptions"
	case spec.RequestPatch:
		patch := metav1.PatchOptions{DryRun: dryRun, FieldManager: query.Get("fieldManager")}
		r.force = isTrue(query, "force")
		if query.Has("force") {
			patch.Force = &r.force
		}
		errs, options = metavalidation.ValidatePatchOptions(&patch, r.patchType), "PatchOptions"
	case spec.RequestDelete:
		err := r.readDeletion(query)
		if err != nil {
			return badRequest(err)
		}
		dryRun, errs, options = r.deletion.DryRun, metavalidation.ValidateDeleteOptions(&r.deletion), "DeleteOptions"
	}
	r.DryRun = len(dryRun) > 0
	return invalid(schema.GroupKind{Group: metav1.GroupName, Kind: options}, "", errs)
}

// head is the metadata in the body. Serve reports a bad one.
func (r *Request) head() (head metav1.PartialObjectMetadata) {
	if r.protobufBody {
		_ = decodeProtobuf(r.body, &head)
	} else {
		_ = decodeJSON(r.body, &head)
	}
	return head
}

func (r *Request) readDeletion(query url.Values) error {
	switch {
	case r.Subresource == Eviction:
		r.deletion.DryRun = query["dryRun"]
		return decodeJSON(r.body, &struct {
			Options *metav1.DeleteOptions `json:"deleteOptions"`
		}{&r.deletion})
	case len(r.body) > 0:
		return decodeJSON(r.body, &r.deletion)
	}
	return metav1.Convert_url_Values_To_v1_DeleteOptions(&query, &r.deletion, nil)
}

// answerEvent acknowledges the writing of an Event, which is never stored.
func (r *Request) answerEvent() *Response {
	switch r.Verb {
	case spec.RequestCreate:
		echo := &Response{Code: http.StatusCreated, Body: r.body}
		if r.protobufBody {
			echo.mediaType = runtime.ContentTypeProtobuf
		}
		return echo
	case spec.RequestUpdate, spec.RequestPatch:
		event := r.resource.blank()
		event.SetNamespace(r.Ref.Namespace)
		event.SetName(r.Ref.Name)
		return &Response{Code: http.StatusOK, Body: encode(event.Object)}
	}
	return nil
}
