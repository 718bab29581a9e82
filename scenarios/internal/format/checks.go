package format

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/spec"
	"example.com/simrun/scenarios/internal/yamlfile"
)

// allChecks stands for every built-in invariant.
const allChecks = "all"

// checksValue is invariantsValue, in which the word all may stand among the names.
var checksValue = codec.Codec[[]spec.Invariant]{
	Schema: codec.AnyOf(invariantsValue.Schema, codec.OneOrMany(codec.AnyOf(codec.EnumOf([]string{allChecks}), codec.Matching("^"+spec.UserPrefix+".")))),
	Write:  invariantsValue.Write,
	Read: func(r *codec.Reader, n *yaml.Node) []spec.Invariant {
		var items []*yaml.Node
		for _, item := range codec.ListItems(n) {
			if !strings.EqualFold(strings.TrimSpace(yamlfile.Unalias(item).Value), allChecks) {
				items = append(items, item)
				continue
			}
			for _, name := range spec.KnownInvariants() {
				items = append(items, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: string(name)})
			}
		}
		return invariantsValue.Read(r, &yaml.Node{Kind: yaml.SequenceNode, Content: items})
	},
}
