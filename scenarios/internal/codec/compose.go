package codec

import (
	"go.yaml.in/yaml/v3"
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
