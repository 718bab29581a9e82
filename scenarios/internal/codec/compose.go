package codec

import (
	"encoding/json"
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"
	kjson "sigs.k8s.io/json"

	"example.com/simrun/scenarios/internal/phrase"
)

// Checked passes each value that was read without a problem through check, which may note one.
func Checked[V any](c Codec[V], check func(*Reader, *yaml.Node, V) V) Codec[V] {
	read := c.Read
	c.Read = func(r *Reader, n *yaml.Node) V {
		before := len(r.Found)
		value := read(r, n)
		if len(r.Found) > before {
			return value
		}
		return check(r, n, value)
	}
	return c
}

// Mapped is the codec of a V that files spell as a Spelt.
func Mapped[Spelt, V any](c Codec[Spelt], from func(Spelt) V, to func(V) Spelt) Codec[V] {
	return Codec[V]{c.Schema, func(r *Reader, n *yaml.Node) V { return from(c.Read(r, n)) }, func(v V) string { return c.Write(to(v)) }}
}

// Optional is the codec of a value that is nil unless given.
func Optional[V any](c Codec[V]) Codec[*V] {
	return Codec[*V]{c.Schema, func(r *Reader, n *yaml.Node) *V { return new(c.Read(r, n)) }, func(v *V) string {
		if v == nil {
			return ""
		}
		return c.Write(*v)
	}}
}

// TextOrMapping reads either spelling of a value, and writes it as text if it fits.
func TextOrMapping[V any](text, mapping Codec[V], fits func(V) bool) Codec[V] {
	return Codec[V]{
		Schema: AnyOf(text.Schema, mapping.Schema),
		Read: func(r *Reader, n *yaml.Node) V {
			if IsMapping(n) {
				return mapping.Read(r, n)
			}
			return text.Read(r, n)
		},
		Write: func(value V) string {
			if fits(value) {
				return text.Write(value)
			}
			return mapping.Write(value)
		},
	}
}

// JSON is the codec of a struct that is spelled as in a Kubernetes manifest.
func JSON[V any](what string) Codec[V] {
	return Codec[V]{
		Schema: Typed("object"),
		Read: func(r *Reader, n *yaml.Node) (value V) {
			text, err := json.Marshal(r.JSONObject(r.Dictionary(n, what+" as a mapping")))
			r.Check(n, err)
			if err != nil {
				return value
			}
			unknown, err := kjson.UnmarshalStrict(text, &value)
			err = errors.Join(append(unknown, err)...)
			if err != nil {
				first, _, _ := strings.Cut(err.Error(), "\n")
				r.Fail(n, "cannot read %s: %s", what, phrase.Printable(strings.TrimPrefix(first, "json: ")))
			}
			return value
		},
		Write: func(value V) string {
			text, _ := json.Marshal(value) // Kubernetes' types always encode
			return FlowMap(FlowFields(text))
		},
	}
}
