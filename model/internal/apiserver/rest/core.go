package rest

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	names "k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// This file has the core group's kinds that have rules but no model.

var configMapKind = traits{
	rules: rulesOf[*corev1.ConfigMap]{checksSpec: func(c, _ *corev1.ConfigMap) field.ErrorList { return validateKeys(c.Data) }},
}

var secretKind = traits{
	selectable: []string{"type"}, immutable: []string{"type"},
	rules: rulesOf[*corev1.Secret]{
		defaults:   defaultSecret,
		checksSpec: func(secret, _ *corev1.Secret) field.ErrorList { return validateKeys(secret.Data) },
	},
}

var claimKind = traits{
	returnsDeleted: true, immutable: []string{"spec.accessModes"},
	rules: rulesOf[*corev1.PersistentVolumeClaim]{
		defaults: defaultClaim,
		prepares: func(claim, _ *corev1.PersistentVolumeClaim) { defaultClaim(claim) },
	},
}

func defaultSecret(secret *corev1.Secret) {
	fill(&secret.Type, corev1.SecretTypeOpaque)
	if secret.Data == nil {
		secret.Data = map[string][]byte{}
	}
	for name, text := range secret.StringData { //maporder:ok fills a map
		secret.Data[name] = []byte(text)
	}
	secret.StringData = nil
}

func defaultClaim(claim *corev1.PersistentVolumeClaim) {
	fill(&claim.Spec.VolumeMode, new(corev1.PersistentVolumeFilesystem))
	fill(&claim.Status.Phase, corev1.ClaimPending)
}

func validateKeys[V any](data map[string]V) (errs field.ErrorList) {
	for _, key := range slices.Sorted(maps.Keys(data)) {
		errs = append(errs, each(field.NewPath("data").Key(key), key, names.IsConfigMapKey(key))...)
	}
	return errs
}
