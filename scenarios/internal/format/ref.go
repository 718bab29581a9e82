package format

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/spec"
)

const needsGoTest = "needs a Go test with the package model/operator"

func writeRef(ref spec.Ref) string { return codec.FlowText(ref.String()) }

func (r *reader) readRef(n *yaml.Node) spec.Ref {
	text, ok := r.Scalar(n, "an object such as pod/web")
	if !ok {
		return spec.Ref{}
	}
	ref, err := r.parseRef(text)
	if err != nil {
		r.Check(n, err)
		return spec.Ref{}
	}
	return ref
}

func (o *Options) parseRef(text string) (ref spec.Ref, err error) {
	parts := strings.Split(text, "/")
	if len(parts) < 2 || len(parts) > 3 {
		return ref, fmt.Errorf("%s is not an object: write KIND/NAME, as in pod/web, or KIND/NAMESPACE/NAME", phrase.Quote(text))
	}
	ref.Kind, err = o.parseAnyKind(parts[0])
	if err != nil {
		return ref, err
	}
	ref.Name, err = codec.ParseName(parts[len(parts)-1])
	if err != nil {
		return ref, err
	}
	namespaced := isNamespaced(ref.Kind)
	switch {
	case !namespaced && len(parts) == 3:
		err = fmt.Errorf("%s has no namespace: write %s", kindPhrase(ref.Kind), ref)
	case len(parts) == 3:
		ref.Namespace, err = codec.ParseName(parts[1])
	case namespaced:
		ref.Namespace = spec.DefaultNamespace
	}
	return ref, err
}

// parseAnyKind also takes kinds with no model, if manifests are kept.
func (o *Options) parseAnyKind(text string) (spec.Kind, error) {
	kind, err := parseKind(text)
	if err == nil {
		return kind, nil
	}
	other, invalid := codec.ParseName(strings.ToLower(text))
	switch builtIn := spelledOther(text); {
	case invalid != nil:
	case builtIn != nil && o.Keep:
		return builtIn.kind, nil
	case builtIn != nil:
		err = fmt.Errorf("kind %s has no model, and needs --engine real", phrase.Quote(text))
	case o.Keep:
		return spec.Kind(other), nil
	case strings.Contains(other, "."):
		err = fmt.Errorf("kind %s has no model, and %s", phrase.Quote(text), needsGoTest)
	case !strings.HasSuffix(err.Error(), "?"):
		err = fmt.Errorf("%w; any other kind %s", err, needsGoTest)
	}
	return "", err
}
