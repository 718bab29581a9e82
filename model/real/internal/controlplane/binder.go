package controlplane

import (
	"cmp"
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/component-helpers/storage/ephemeral"
	storagehelpers "k8s.io/component-helpers/storage/volume"

	"example.com/simrun/scenarios/spec"
)

// binder stands in for the volume controllers and a provisioner. It makes the claims
// that pods lack, and binds each claim at once to a volume that any node can reach.
type binder struct {
	life   *life
	client kubernetes.Interface
	pods   corelisters.PodLister
	claims corelisters.PersistentVolumeClaimLister
	queue  workqueue.TypedRateLimitingInterface[spec.Ref]
}

func buildBinder(_ context.Context, l *life) (runner, error) {
	podInformer, claimInformer := l.pods(), l.watching(spec.PersistentVolumeClaims).Core().V1().PersistentVolumeClaims()
	b := &binder{life: l, client: l.client(), pods: podInformer.Lister(), claims: claimInformer.Lister()}
	b.queue = workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[spec.Ref]())
	observe(l, b.queue)
	_, podErr := podInformer.Informer().AddEventHandler(b.enqueuer(spec.KindPod))
	_, claimErr := claimInformer.Informer().AddEventHandler(b.enqueuer(kindClaim))
	return func(ctx context.Context) {
		cache.WaitForCacheSync(ctx.Done(), podInformer.Informer().HasSynced, claimInformer.Informer().HasSynced)
		for {
			b.work(ctx)
		}
	}, cmp.Or(podErr, claimErr)
}

func (b *binder) enqueuer(kind spec.Kind) cache.ResourceEventHandler {
	return cache.ResourceEventHandlerFuncs{AddFunc: func(item any) {
		object := item.(metav1.Object)
		b.queue.Add(spec.Ref{Kind: kind, Namespace: object.GetNamespace(), Name: object.GetName()})
	}}
}

func (b *binder) work(ctx context.Context) {
	ref, _ := b.queue.Get()
	defer b.queue.Done(ref)
	handle := b.bind
	if ref.Kind == spec.KindPod {
		handle = b.provide
	}
	err := handle(ctx, ref)
	if err == nil || apierrors.IsNotFound(err) {
		b.queue.Forget(ref)
	} else {
		b.queue.AddRateLimited(ref)
	}
}

func (b *binder) provide(ctx context.Context, ref spec.Ref) error {
	pod, err := b.pods.Pods(ref.Namespace).Get(ref.Name)
	if err != nil {
		return err
	}
	for _, volume := range pod.Spec.Volumes {
		claim := claimFor(pod, &volume)
		if claim == nil {
			continue
		}
		_, err := b.claims.PersistentVolumeClaims(pod.Namespace).Get(claim.Name)
		if err == nil {
			continue
		}
		_, err = b.client.CoreV1().PersistentVolumeClaims(pod.Namespace).Create(ctx, claim, metav1.CreateOptions{})
		if err != nil && !apierrors.IsAlreadyExists(err) {
			return err
		}
	}
	return nil
}

// claimFor is a claim that would do for a volume, or nil if it needs none.
func claimFor(pod *corev1.Pod, volume *corev1.Volume) *corev1.PersistentVolumeClaim {
	claim := &corev1.PersistentVolumeClaim{}
	switch {
	case volume.Ephemeral != nil:
		claim.Name, claim.Spec = ephemeral.VolumeClaimName(pod, volume), volume.Ephemeral.VolumeClaimTemplate.Spec
		claim.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(pod, corev1.SchemeGroupVersion.WithKind("Pod"))}
	case volume.PersistentVolumeClaim != nil:
		claim.Name = volume.PersistentVolumeClaim.ClaimName
		claim.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteMany}
		claim.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
	default:
		return nil
	}
	return claim
}

func (b *binder) bind(ctx context.Context, ref spec.Ref) error {
	b.life.plane.Warn("volumes are stood in for: every claim is made if it is missing, and bound at once to a volume that any node can reach")
	client := b.client.CoreV1().PersistentVolumeClaims(ref.Namespace)
	claim, err := client.Get(ctx, ref.Name, metav1.GetOptions{})
	if err != nil || claim.Status.Phase == corev1.ClaimBound {
		return err
	}
	claim.Spec.VolumeName = cmp.Or(claim.Spec.VolumeName, "pvc-"+string(claim.UID))
	err = b.reserve(ctx, claim)
	if err != nil {
		return err
	}
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, storagehelpers.AnnBindCompleted, "yes")
	claim, err = client.Update(ctx, claim, metav1.UpdateOptions{})
	if err != nil {
		return err
	}
	claim.Status = corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimBound, AccessModes: claim.Spec.AccessModes, Capacity: claim.Spec.Resources.Requests}
	_, err = client.UpdateStatus(ctx, claim, metav1.UpdateOptions{})
	return err
}

// reserve gives a claim the volume that it names, which is made if it is missing.
func (b *binder) reserve(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	client := b.client.CoreV1().PersistentVolumes()
	owner := &corev1.ObjectReference{APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID}
	volume, err := client.Get(ctx, claim.Spec.VolumeName, metav1.GetOptions{})
	if err == nil {
		volume.Spec.ClaimRef = owner
		_, err = client.Update(ctx, volume, metav1.UpdateOptions{})
	} else if apierrors.IsNotFound(err) {
		volume = &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: claim.Spec.VolumeName}}
		volume.Spec = corev1.PersistentVolumeSpec{ClaimRef: owner, AccessModes: claim.Spec.AccessModes, Capacity: claim.Spec.Resources.Requests, VolumeMode: claim.Spec.VolumeMode}
		volume.Spec.HostPath = &corev1.HostPathVolumeSource{Path: "/simrun/volumes/" + volume.Name}
		_, err = client.Create(ctx, volume, metav1.CreateOptions{})
	}
	return err
}
