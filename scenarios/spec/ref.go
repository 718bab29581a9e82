package spec

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

const needsGoTest = "needs a Go test with the package model/operator"

func writeRef(ref Ref) string { return flowText(ref.String()) }

func (r *reader) readRef(n *yaml.Node) Ref {
	text, ok := r.scalar(n, "an object such as pod/web")
	if !ok {
		return Ref{}
	}
	ref, err := r.parseRef(text)
	if !r.check(n, err) {
		return Ref{}
	}
	return ref
}

func (o *options) parseRef(text string) (ref Ref, err error) {
	parts := strings.Split(text, "/")
	if len(parts) < 2 || len(parts) > 3 {
		return ref, fmt.Errorf("%s is not an object: write KIND/NAME, as in pod/web, or KIND/NAMESPACE/NAME", quote(text))
	}
	if ref.Kind, err = o.parseAnyKind(parts[0]); err != nil {
		return ref, err
	}
	if ref.Name, err = parseName(parts[len(parts)-1]); err != nil {
		return ref, err
	}
	namespaced := ref.Kind.namespaced()
	switch {
	case !namespaced && len(parts) == 3:
		err = fmt.Errorf("%s has no namespace: write %s", ref.Kind.phrase(), ref)
	case len(parts) == 3:
		ref.Namespace, err = parseName(parts[1])
	case namespaced:
		ref.Namespace = DefaultNamespace
	}
	return ref, err
}

// parseAnyKind also takes kinds with no model, if manifests are kept.
func (o *options) parseAnyKind(text string) (Kind, error) {
	kind, err := parseKind(text)
	if err == nil {
		return kind, nil
	}
	other, invalid := parseName(strings.ToLower(text))
	switch {
	case invalid != nil:
	case o.keep:
		return Kind(other), nil
	case strings.Contains(other, "."):
		err = fmt.Errorf("kind %s has no model, and %s", quote(text), needsGoTest)
	case !strings.HasSuffix(err.Error(), "?"):
		err = fmt.Errorf("%w; any other kind %s", err, needsGoTest)
	}
	return "", err
}
