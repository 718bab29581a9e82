package upkeep

import (
	"context"
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

const kindClaim spec.Kind = "persistentvolumeclaim"

const (
	protection = "kubernetes.io/pvc-protection"
	// provisioning is how long a volume takes to be made or to grow.
	provisioning = 200 * time.Millisecond
)

// claims stands for the StatefulSet controller's claims, a provisioner and a resizer
// that never fail, and the PVC protection controller.
type claims struct{ worker }

// start takes in the objects of the start, of which no observer is told.
func (c *claims) start() {
	for _, object := range c.objects() {
		c.changed(api.Initial(object))
	}
}

func (c *claims) changed(change *api.Change) {
	if change.Key.Kind == kindClaim && change.New != nil {
		c.review(change.Key)
	}
	pod := api.As[*api.Pod](change.Object())
	if pod == nil || (change.Old != nil && change.New != nil) {
		return
	}
	if owner := pod.Controller(); owner.Key != nil && owner.Key.Kind == spec.KindStatefulSet {
		c.after(0, func(ctx context.Context) error { return c.syncTemplates(ctx, owner, pod) })
	}
	if change.New == nil {
		c.reviewDeleted()
	}
}

func (c *claims) review(key *api.Key) {
	wait := provisioning
	if c.Store.Get(key).Metadata().Deleting() {
		wait = 0
	}
	c.after(wait, func(ctx context.Context) error { return c.sync(ctx, key) })
}

func (c *claims) reviewDeleted() {
	for _, topic := range c.Store.Topics() {
		if topic.Kind != kindClaim {
			continue
		}
		for _, claim := range topic.List().Items {
			if m := claim.Metadata(); m.Deleting() {
				c.review(m.Key)
			}
		}
	}
}

// syncTemplates makes the claims of a StatefulSet's pod or, if that was scaled away and
// the set's policy says so, deletes them.
func (c *claims) syncTemplates(ctx context.Context, owner api.Owner, pod *api.Pod) error {
	set := served[*appsv1.StatefulSet](&c.worker, c.Store.Owner(owner))
	if set == nil {
		return nil
	}
	wanted := api.As[*api.StatefulSet](c.Store.Owner(owner)).Spec
	ordinal, _ := strconv.Atoi(pod.Labels[appsv1.PodIndexLabel])
	scaledAway := ordinal < wanted.FirstOrdinal || ordinal >= wanted.FirstOrdinal+wanted.Replicas
	for _, template := range set.Spec.VolumeClaimTemplates {
		var err error
		switch claim := claimFor(set, &template, pod.Key.Name); {
		case c.Store.Get(pod.Key) != nil:
			err = client.IgnoreAlreadyExists(c.client.Create(ctx, claim))
		case scaledAway && set.Spec.PersistentVolumeClaimRetentionPolicy.WhenScaled == appsv1.DeletePersistentVolumeClaimRetentionPolicyType:
			err = client.IgnoreNotFound(c.client.Delete(ctx, claim))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func claimFor(set *appsv1.StatefulSet, template *corev1.PersistentVolumeClaim, pod string) *corev1.PersistentVolumeClaim {
	claim := template.DeepCopy()
	claim.Namespace, claim.Name = set.Namespace, template.Name+"-"+pod
	claim.Labels = labels.Merge(claim.Labels, set.Spec.Selector.MatchLabels)
	if set.Spec.PersistentVolumeClaimRetentionPolicy.WhenDeleted == appsv1.DeletePersistentVolumeClaimRetentionPolicyType {
		owner := metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("StatefulSet"))
		owner.Controller = new(metav1.GetControllerOf(claim) == nil)
		claim.OwnerReferences = append(claim.OwnerReferences, *owner)
	}
	return claim
}

// sync binds a claim, grows it to what it requests, and lets it go once no pod uses it.
func (c *claims) sync(ctx context.Context, key *api.Key) error {
	claim := served[*corev1.PersistentVolumeClaim](&c.worker, c.Store.Get(key))
	switch {
	case claim == nil:
		return nil
	case claim.DeletionTimestamp != nil:
		return c.release(ctx, claim)
	}
	if controllerutil.AddFinalizer(claim, protection) || claim.Spec.VolumeName == "" {
		if claim.Spec.VolumeName == "" {
			claim.Spec.VolumeName = "pvc-" + string(claim.UID)
		}
		err := c.client.Update(ctx, claim)
		if err != nil {
			return err
		}
	}
	requested := claim.Spec.Resources.Requests.Storage()
	if claim.Status.Phase != corev1.ClaimPending && claim.Status.Capacity.Storage().Cmp(*requested) >= 0 {
		return nil
	}
	claim.Status.Phase, claim.Status.AccessModes = corev1.ClaimBound, claim.Spec.AccessModes
	claim.Status.Capacity = corev1.ResourceList{corev1.ResourceStorage: *requested}
	return c.client.Status().Update(ctx, claim)
}

func (c *claims) release(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	mounts := func(v corev1.Volume) bool {
		return v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ClaimName == claim.Name
	}
	used := slices.ContainsFunc(c.Store.Topic(spec.KindPod).List().Items, func(object api.Object) bool {
		pod := c.Server.Typed(object).(*corev1.Pod)
		return pod.Namespace == claim.Namespace && pod.Spec.NodeName != "" && slices.ContainsFunc(pod.Spec.Volumes, mounts)
	})
	if used || !controllerutil.RemoveFinalizer(claim, protection) {
		return nil
	}
	return c.client.Update(ctx, claim)
}
