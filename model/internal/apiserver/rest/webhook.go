package rest

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	registration "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
)

// Webhook is one entry of a MutatingWebhookConfiguration or a ValidatingWebhookConfiguration.
type Webhook struct {
	Name string
	// Path is where its server has it.
	Path string
	// Conditional is set if it has matchConditions, which are not evaluated.
	Conditional bool

	mutating bool
	rules    []registration.RuleWithOperations
	// exact keeps it from seeing a write in another version of a kind.
	exact               bool
	optional            bool
	namespaces, objects labels.Selector
}

// ReadWebhooks reads files, and the YAML and JSON files directly inside folders. It passes
// over other documents, and the entries with no clientConfig that a kustomize patch has.
func ReadWebhooks(paths []string) (all []Webhook, err error) {
	for _, path := range paths {
		files, err := manifestsIn(path)
		if err != nil {
			return nil, fmt.Errorf("reading webhooks: %w", err)
		}
		before := len(all)
		for _, file := range files {
			err := eachDocument(file, func(value any) error {
				found, err := configuredBy(value)
				all = append(all, found...)
				return err
			})
			if err != nil {
				return nil, fmt.Errorf("reading webhooks from %s: %w", file, err)
			}
		}
		if len(all) == before {
			return nil, fmt.Errorf("reading webhooks: %s holds no MutatingWebhookConfiguration or ValidatingWebhookConfiguration", path)
		}
	}
	return all, nil
}

func configuredBy(value any) (all []Webhook, err error) {
	fields, _ := value.(map[string]any)
	mutating := fields["kind"] == "MutatingWebhookConfiguration"
	if !mutating && fields["kind"] != "ValidatingWebhookConfiguration" {
		return nil, nil
	}
	var configuration registration.ValidatingWebhookConfiguration // A mutating one has all its fields.
	err = convert(fields, &configuration)
	if err != nil {
		return nil, err
	}
	for _, declared := range configuration.Webhooks {
		if declared.ClientConfig.Service == nil && declared.ClientConfig.URL == nil {
			continue
		}
		hook, err := newWebhook(declared, mutating)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", declared.Name, err)
		}
		all = append(all, hook)
	}
	return all, nil
}

func newWebhook(declared registration.ValidatingWebhook, mutating bool) (Webhook, error) {
	path, badPath := pathOf(declared.ClientConfig)
	namespaces, badNamespaces := metav1.LabelSelectorAsSelector(cmp.Or(declared.NamespaceSelector, &metav1.LabelSelector{}))
	objects, badObjects := metav1.LabelSelectorAsSelector(cmp.Or(declared.ObjectSelector, &metav1.LabelSelector{}))
	return Webhook{
		Name: declared.Name, Path: cmp.Or(path, "/"), Conditional: len(declared.MatchConditions) > 0,
		mutating: mutating, rules: declared.Rules, namespaces: namespaces, objects: objects,
		exact:    ptr.Deref(declared.MatchPolicy, "") == registration.Exact,
		optional: ptr.Deref(declared.FailurePolicy, "") == registration.Ignore,
	}, errors.Join(badPath, badNamespaces, badObjects)
}

func pathOf(config registration.WebhookClientConfig) (string, error) {
	if config.Service != nil {
		return ptr.Deref(config.Service.Path, ""), nil
	}
	address, err := url.Parse(*config.URL)
	if err != nil {
		return "", err
	}
	return address.Path, nil
}

// covers reports whether a rule names an attempt, were that made in the version r.
func (h *Webhook) covers(a attempt, r *resource) bool {
	scope := registration.NamespacedScope
	if r.clusterWide {
		scope = registration.ClusterScope
	}
	names := func(pattern string) bool {
		plural, sub, _ := strings.Cut(pattern, "/")
		return allows(r.plural, plural) && allows(string(a.subresource), sub)
	}
	return slices.ContainsFunc(h.rules, func(rule registration.RuleWithOperations) bool {
		return allows(registration.OperationType(a.operation), rule.Operations...) && allows(scope, ptr.Deref(rule.Scope, registration.AllScopes)) &&
			allows(r.gvk.Group, rule.APIGroups...) && allows(r.gvk.Version, rule.APIVersions...) && slices.ContainsFunc(rule.Resources, names)
	})
}

func allows[T ~string](value T, patterns ...T) bool {
	return slices.Contains(patterns, value) || slices.Contains(patterns, "*")
}
