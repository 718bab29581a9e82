package rest

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/simrun/model/internal/apiserver/api"
)

// bind stands for BindingREST.Create. Like that, it passes by the pod's strategy, so
// the generation stays.
func (s *Server) bind(by api.Author, r *Request) (Response, error) {
	binding, err := r.binding()
	if err != nil {
		return Response{}, err
	}
	current := s.store.Get(s.store.Key(r.Ref))
	if current == nil {
		return Response{}, r.notFound()
	}
	old := s.render(r.resource, current).object.(*corev1.Pod)
	if err := r.checkUID(binding, current); err != nil {
		return Response{}, err
	}
	if want := binding.ResourceVersion; want != "" && want != old.ResourceVersion {
		return Response{}, r.conflict("Precondition failed: ResourceVersion in precondition: %s, ResourceVersion in object meta: %s", want, old.ResourceVersion)
	}
	if err := bindable(old); err != nil {
		return Response{}, apierrors.NewConflict(corev1.Resource("pods/binding"), old.Name, err)
	}
	pod := old.DeepCopy()
	pod.Spec.NodeName, pod.Status.NominatedNodeName, pod.Annotations = binding.Target.Name, "", map[string]string{}
	maps.Copy(pod.Annotations, old.Annotations)
	maps.Copy(pod.Annotations, binding.Annotations)
	setCondition(pod, corev1.PodCondition{Type: corev1.PodScheduled, Status: corev1.ConditionTrue}, s.now())
	response, err := s.replace(by, r, current, old, pod)
	return created(response.Object), err
}

func (r *Request) binding() (*corev1.Binding, error) {
	binding := &corev1.Binding{}
	err := decodeJSON(r.body, binding)
	switch {
	case err != nil:
		return nil, badRequest(err)
	case binding.Name != r.Ref.Name:
		return nil, apierrors.NewBadRequest("name in URL does not match name in Binding object")
	case binding.Target.Kind != "" && binding.Target.Kind != "Node":
		return nil, fmt.Errorf(`target.kind: Unsupported value: %q: supported values: "Node", "<empty>"`, binding.Target.Kind)
	case binding.Target.Name == "":
		return nil, errors.New("target.name: Required value")
	}
	return binding, r.place(binding)
}

func bindable(pod *corev1.Pod) error {
	switch {
	case pod.DeletionTimestamp != nil:
		return fmt.Errorf("pod %s is being deleted, cannot be assigned to a host", pod.Name)
	case pod.Spec.NodeName != "":
		return fmt.Errorf("pod %s is already assigned to node %q", pod.Name, pod.Spec.NodeName)
	case len(pod.Spec.SchedulingGates) > 0:
		return fmt.Errorf("pod %s has non-empty .spec.schedulingGates", pod.Name)
	}
	return nil
}

// setCondition stands for UpdatePodCondition.
func setCondition(pod *corev1.Pod, c corev1.PodCondition, now metav1.Time) {
	sameType := func(have corev1.PodCondition) bool { return have.Type == c.Type }
	c.LastTransitionTime = now
	if i := slices.IndexFunc(pod.Status.Conditions, sameType); i >= 0 && pod.Status.Conditions[i].Status == c.Status {
		c.LastTransitionTime = pod.Status.Conditions[i].LastTransitionTime
	}
	pod.Status.Conditions = upsert(pod.Status.Conditions, c, sameType)
}
