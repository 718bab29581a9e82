package rest

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// Caller posts JSON to a path of a webhook server, and returns its answer, in no time.
type Caller func(path string, review []byte) ([]byte, error)

type servedWebhook struct {
	*Webhook
	call Caller
}

// AddWebhooks has them called, in order, for clients' writes, for a scenario's
// manifests, and for the pods that the models create.
func (s *Server) AddWebhooks(hooks []Webhook, call Caller) {
	if len(s.webhooks) == 0 && len(hooks) > 0 {
		s.store.AddAdmission(modelledPods{s})
	}
	for i := range hooks {
		s.webhooks = append(s.webhooks, servedWebhook{&hooks[i], call})
	}
}

// attempt is a write, as webhooks are told of it.
type attempt struct {
	by          api.Author
	resource    *resource
	subresource Subresource
	operation   admissionv1.Operation
	// old is nil for a create.
	old    Object
	dryRun bool
}

// hooked reports whether a webhook has a rule for the creation of a kind.
func (s *Server) hooked(r *resource) bool {
	return s.hookedFor(attempt{resource: r, operation: admissionv1.Create})
}

func (s *Server) hookedFor(a attempt) bool {
	return slices.ContainsFunc(s.webhooks, func(h servedWebhook) bool { return s.versionFor(h, a) != nil })
}

// mutate gives the object that the mutating webhooks make of a write's: the same one if
// none patches it.
func (s *Server) mutate(a attempt, object Object) (Object, error) {
	return s.consult(true, a, object)
}

// vet asks the validating webhooks.
func (s *Server) vet(a attempt, object Object) error {
	_, err := s.consult(false, a, object)
	return err
}

// VetDeletion asks the webhooks about a deletion that does not come as a request.
func (s *Server) VetDeletion(by api.Author, key *api.Key) error {
	current := s.store.Get(key)
	if current == nil {
		return nil
	}
	return s.vetDeletion(by, s.usersVersion(key), current, false)
}

func (s *Server) vetDeletion(by api.Author, r *resource, current api.Object, dryRun bool) error {
	a := attempt{by: by, resource: r, operation: admissionv1.Delete, dryRun: dryRun}
	if r == nil || !s.hookedFor(a) {
		return nil
	}
	a.old = s.render(r, current).object
	_, err := s.mutate(a, nil)
	if err != nil {
		return err
	}
	return s.vet(a, nil)
}

// consult calls the webhooks of one sort. object is nil for a deletion.
func (s *Server) consult(mutating bool, a attempt, object Object) (Object, error) {
	for _, h := range s.webhooks {
		if h.mutating != mutating {
			continue
		}
		version := s.versionFor(h, a)
		if version == nil || !s.selects(h, a, object) {
			continue
		}
		request, response, err := s.review(h, a, version, object)
		switch {
		case err != nil && h.optional:
			continue
		case err != nil:
			return nil, apierrors.NewInternalError(fmt.Errorf("failed calling webhook %q: %w", h.Name, err))
		case !response.Allowed:
			return nil, denial(h.Name, response.Result)
		case mutating && object != nil && len(response.Patch) > 0:
			object, err = s.mutated(a.resource, request.Object.Raw, response.Patch)
		}
		if err != nil {
			return nil, apierrors.NewInternalError(fmt.Errorf("the patch of webhook %q: %w", h.Name, err))
		}
	}
	return object, nil
}

// versionFor is the version in which a webhook sees an attempt, or nil if it does not.
// None sees a write to the scale subresource.
func (s *Server) versionFor(h servedWebhook, a attempt) *resource {
	if a.subresource == Scale {
		return nil
	}
	if h.covers(a, a.resource) {
		return a.resource
	}
	for _, other := range s.catalog.byKind[a.resource.kind()] {
		if !h.exact && other.storage != nil && h.covers(a, other) {
			return other
		}
	}
	return nil
}

func (s *Server) selects(h servedWebhook, a attempt, object Object) bool {
	matches := func(o Object) bool { return o != nil && h.objects.Matches(labels.Set(o.GetLabels())) }
	subject := cmp.Or(object, a.old)
	if !matches(object) && !matches(a.old) {
		return false
	}
	if _, own := subject.(*corev1.Namespace); own {
		return h.namespaces.Matches(labels.Set(subject.GetLabels()))
	}
	if a.resource.clusterWide || h.namespaces.Empty() {
		return true
	}
	name := subject.GetNamespace()
	if namespace := s.store.Get(s.store.Key(spec.Ref{Kind: "namespace", Name: name})); namespace != nil {
		return h.namespaces.Matches(namespace.Metadata().Labels)
	}
	return h.namespaces.Matches(labels.Set{corev1.LabelMetadataName: name})
}

func (s *Server) review(h servedWebhook, a attempt, version *resource, object Object) (*admissionv1.AdmissionRequest, *admissionv1.AdmissionResponse, error) {
	subject := cmp.Or(object, a.old)
	request := &admissionv1.AdmissionRequest{
		UID: UID(api.UID(s.store.Version())), Operation: a.operation, UserInfo: userOf(a.by), DryRun: &a.dryRun,
		Name: subject.GetName(), Namespace: subject.GetNamespace(),
		Kind: metav1.GroupVersionKind(version.gvk), Resource: version.gvr(), SubResource: string(a.subresource),
		RequestKind: new(metav1.GroupVersionKind(a.resource.gvk)), RequestResource: new(a.resource.gvr()), RequestSubResource: string(a.subresource),
	}
	var badObject, badOld error
	if object != nil {
		request.Object.Raw, badObject = s.inVersion(version, jsonOf(object))
	}
	if a.old != nil {
		request.OldObject.Raw, badOld = s.inVersion(version, jsonOf(a.old))
	}
	if err := cmp.Or(badObject, badOld); err != nil {
		return nil, nil, err
	}
	kind := metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: "AdmissionReview"}
	answer, err := h.call(h.Path, encode(admissionv1.AdmissionReview{TypeMeta: kind, Request: request}))
	if err != nil {
		return nil, nil, err
	}
	var review admissionv1.AdmissionReview
	err = decodeJSON(answer, &review)
	if err == nil && review.Response == nil {
		err = errors.New("its AdmissionReview has no response")
	}
	return request, review.Response, err
}

func (r *resource) gvr() metav1.GroupVersionResource {
	return metav1.GroupVersionResource{Group: r.gvk.Group, Version: r.gvk.Version, Resource: r.plural}
}

// userOf makes an operator a service account of the namespace "system", and a
// controller one of kube-system.
func userOf(by api.Author) authenticationv1.UserInfo {
	if by.Name == "" || by.Name == "scenario" {
		return authenticationv1.UserInfo{Username: "kubernetes-admin", Groups: []string{"system:masters", "system:authenticated"}}
	}
	namespace := metav1.NamespaceSystem
	name, isOperator := strings.CutPrefix(by.Name, "operator/")
	if isOperator {
		namespace = "system"
	}
	return authenticationv1.UserInfo{
		Username: "system:serviceaccount:" + namespace + ":" + name,
		Groups:   []string{"system:serviceaccounts", "system:serviceaccounts:" + namespace, "system:authenticated"},
	}
}

// mutated applies a webhook's patch to what it was sent.
func (s *Server) mutated(r *resource, sent, patch []byte) (Object, error) {
	operations, err := jsonpatch.DecodePatch(patch)
	if err != nil {
		return nil, err
	}
	data, err := operations.Apply(sent)
	if err == nil {
		data, err = s.inVersion(r, data)
	}
	if err != nil {
		return nil, err
	}
	return r.decode(data, false)
}

// denial stands for the webhook plugin's ToStatusErr.
func denial(name string, result *metav1.Status) error {
	status := *cmp.Or(result, &metav1.Status{})
	status.Code, status.Status = max(status.Code, http.StatusBadRequest), metav1.StatusFailure
	if why := cmp.Or(status.Message, string(status.Reason)); why != "" {
		status.Message = fmt.Sprintf("admission webhook %q denied the request: %s", name, why)
	} else {
		status.Message = fmt.Sprintf("admission webhook %q denied the request without explanation", name)
	}
	return &apierrors.StatusError{ErrStatus: status}
}

// modelledPods is the admission plugin that shows webhooks the pods that the models create.
type modelledPods struct{ *Server }

func (s modelledPods) Admit(by api.Author, old, object api.Object) error {
	pod, r := api.As[*api.Pod](object), s.catalog.version(spec.KindPod, "")
	if pod == nil || old != nil || pod.Original != nil || pod.Mirrors != 0 || !s.hooked(r) {
		return nil
	}
	proposed := s.finish(r, r.restore(nil), pod).object
	proposed.SetUID("")
	proposed.SetResourceVersion("")
	a := attempt{by: by, resource: r, operation: admissionv1.Create}
	admitted, err := s.mutate(a, proposed)
	if err == nil {
		err = s.vet(a, admitted)
	}
	if err != nil || admitted == proposed {
		return err
	}
	stored, err := s.compact(r, pod.Key, admitted, nil, nil)
	if err != nil {
		return err
	}
	// It is still a pod of its owner's revision.
	changed := api.As[*api.Pod](stored)
	changed.Template = api.Copy(changed.Template)
	changed.Template.Hash, changed.Template.ReadyDelay = pod.Template.Hash, pod.Template.ReadyDelay
	*pod = *changed
	return nil
}
