package rest

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// UID is how clients see one of the store's UIDs.
func UID(uid api.UID) types.UID { return types.UID(uid.Text()) }

// ParseUID undoes [UID]. Any other text gives a UID that no object has.
func ParseUID(text types.UID) api.UID {
	digits := strings.ReplaceAll(string(text), "-", "")
	if n, err := strconv.ParseUint(digits[:min(len(digits), 16)], 16, 64); err == nil && UID(api.UID(n)) == text {
		return api.UID(n)
	}
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return api.UID(hash.Sum64()<<2 | 2) // The store's are odd.
}

func versionText(v api.Version) string { return strconv.FormatInt(int64(v), 10) }

// stamp overlays the store's metadata on an object that was made from its
// Original.
func (s *Server) stamp(r *resource, object metav1.Object, m *api.Meta) {
	object.SetName(m.Key.Name)
	object.SetNamespace(m.Key.Namespace)
	object.SetUID(UID(m.UID))
	object.SetResourceVersion(versionText(m.Version))
	if s.real == nil {
		object.SetCreationTimestamp(s.timeAt(m.Created))
	}
	if r.generations {
		object.SetGeneration(m.Generation)
	} else if given := object.GetGeneration(); given > 0 && m.Deleting() && object.GetDeletionTimestamp() == nil {
		object.SetGeneration(given + 1)
	}
	object.SetLabels(nil)
	if len(m.Labels) > 0 {
		object.SetLabels(m.Labels)
	}
	object.SetOwnerReferences(s.references(m.Owners, object.GetOwnerReferences()))
	var finalizers []string
	for _, f := range m.Finalizers {
		finalizers = append(finalizers, string(f))
	}
	object.SetFinalizers(finalizers)
	object.SetDeletionTimestamp(nil)
	object.SetDeletionGracePeriodSeconds(nil)
	if d := m.Deletion; d != nil {
		object.SetDeletionTimestamp(new(s.deletionTimestamp(m)))
		object.SetDeletionGracePeriodSeconds(new(int64(d.Grace / time.Second)))
	}
}

// deletionTimestamp is when the grace of an object that is being deleted ends.
func (s *Server) deletionTimestamp(m *api.Meta) metav1.Time {
	if s.real == nil {
		return s.timeAt(m.Deletion.Deadline())
	}
	began, marked := s.real.deleted[m.UID]
	if !marked { // a dry run
		began = s.now()
	}
	return metav1.NewTime(began.Add(m.Deletion.Deadline() - m.Deletion.At).Truncate(time.Second))
}

// references spells out owners, as they were written if they have not changed.
func (s *Server) references(owners []api.Owner, written []metav1.OwnerReference) (all []metav1.OwnerReference) {
	for _, owner := range owners {
		if i := slices.IndexFunc(written, func(ref metav1.OwnerReference) bool {
			return ParseUID(ref.UID) == owner.UID && ref.Name == owner.Key.Name &&
				isSet(ref.Controller) == owner.Controller && isSet(ref.BlockOwnerDeletion) == owner.Blocks
		}); i >= 0 {
			all = append(all, written[i])
			continue
		}
		ref := metav1.OwnerReference{
			Kind: string(owner.Key.Kind), Name: owner.Key.Name, UID: UID(owner.UID),
			Controller: new(owner.Controller), BlockOwnerDeletion: new(owner.Blocks),
		}
		if r := s.catalog.version(owner.Key.Kind, ""); r != nil {
			ref.APIVersion, ref.Kind = r.apiVersion(), r.gvk.Kind
		}
		all = append(all, ref)
	}
	return all
}

// absorb gives the store's metadata what a client may set.
func (s *Server) absorb(m *api.Meta, object metav1.Object) {
	m.Labels, m.Owners, m.Finalizers = object.GetLabels(), nil, nil
	for _, ref := range object.GetOwnerReferences() {
		m.Owners = append(m.Owners, api.Owner{
			Key: s.ownerKey(m.Key.Namespace, ref), UID: ParseUID(ref.UID),
			Controller: isSet(ref.Controller), Blocks: isSet(ref.BlockOwnerDeletion),
		})
	}
	for _, f := range object.GetFinalizers() {
		m.Finalizers = append(m.Finalizers, api.Finalizer(f))
	}
}

func (s *Server) ownerKey(namespace string, ref metav1.OwnerReference) *api.Key {
	kind := KindOf(schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind())
	return s.store.Key(s.catalog.Scope(spec.Ref{Kind: kind, Namespace: namespace, Name: ref.Name}))
}

func isSet(flag *bool) bool { return flag != nil && *flag }
