package spec

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/internal/suggest"
)

// codec is how one type of value is read, written and described. Reading, Marshal
// and Schema all go through the same codecs, so they cannot drift apart.
type codec[V any] struct {
	schema *jsonSchema
	read   func(*yamlReader, *yaml.Node) V // notes any problem with the reader
	write  func(V) string                  // in flow style
}

// field is one key of a mapping that is read into a T.
type field[T any] struct {
	name, help string
	schema     *jsonSchema
	required   bool
	read       func(*yamlReader, *yaml.Node, *T)
	write      func(*T) string
}

// bind makes a field that keeps its value at place.
func bind[T, V any](name, help string, c codec[V], place func(*T) *V) field[T] {
	return field[T]{
		name: name, help: help, schema: c.schema,
		read:  func(r *yamlReader, n *yaml.Node, into *T) { *place(into) = c.read(r, n) },
		write: func(from *T) string { return c.write(*place(from)) },
	}
}

// needed is the field, as one that must be given.
func (f field[T]) needed() field[T] {
	f.required = true
	return f
}

// writing is the field with its own way to write the value.
func (f field[T]) writing(write func(*T) string) field[T] {
	f.write = write
	return f
}

// table is the fields of one kind of mapping, in the order that they are written.
type table[T any] []field[T]

// within lifts the fields of a part to the whole that holds it.
func within[T, Part any](fields table[Part], place func(*T) *Part) table[T] {
	return mapped(fields, func(f field[Part]) field[T] {
		return field[T]{
			name: f.name, help: f.help, schema: f.schema, required: f.required,
			read:  func(r *yamlReader, n *yaml.Node, into *T) { f.read(r, n, place(into)) },
			write: func(from *T) string { return f.write(place(from)) },
		}
	})
}

// find is the field with a name, in any letter case, or nil.
func (t table[T]) find(name string) *field[T] {
	for i := range t {
		if strings.EqualFold(t[i].name, name) {
			return &t[i]
		}
	}
	return nil
}

// names lists the keys.
func (t table[T]) names() []string { return mapped(t, func(f field[T]) string { return f.name }) }

// read fills into from m. An empty value leaves the default. Keys listed in others
// are the caller's to read, and what names the mapping in messages.
func (t table[T]) read(r *yamlReader, m record, what string, into *T, others ...string) {
	var misspelt []string
	for _, e := range m.entries {
		if f := t.find(e.name); f != nil {
			if !isNull(e.value) {
				f.read(r, e.value, into)
			}
		} else if !containsFold(others, e.name) {
			choices := slices.Concat(t.names(), others)
			r.fail(e.key, "unknown field %s in %s%s", quote(e.name), what, hint(e.name, choices))
			near, _ := suggest.Related(e.name, choices)
			misspelt = append(misspelt, near)
		}
	}
	for _, f := range t {
		if f.required && m.get(f.name) == nil && !slices.Contains(misspelt, f.name) {
			r.fail(m.node, "%s needs %q", what, f.name)
		}
	}
}

// write gives "key: value" for each field that is required or differs from its default.
func (t table[T]) write(from, defaults *T) []string {
	var pairs []string
	for _, f := range t {
		if value := f.write(from); f.required || value != f.write(defaults) {
			pairs = append(pairs, f.name+": "+value)
		}
	}
	return pairs
}

// codec treats the whole mapping as one value.
func (t table[T]) codec(what string, defaults T) codec[T] {
	return codec[T]{
		schema: t.schema(),
		read: func(r *yamlReader, n *yaml.Node) T {
			value := defaults
			if m, ok := r.keywords(n, what+" as a mapping"); ok {
				t.read(r, m, what, &value)
			}
			return value
		},
		write: func(value T) string { return flowMap(t.write(&value, &defaults)) },
	}
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}

// listOf reads a list, or a single value as a list of one.
func listOf[V any](item codec[V]) codec[[]V] {
	return codec[[]V]{
		schema: oneOrMany(item.schema),
		read: func(r *yamlReader, n *yaml.Node) []V {
			return mapped(listItems(n), func(n *yaml.Node) V { return item.read(r, n) })
		},
		write: func(values []V) string { return flowList(mapped(values, item.write)) },
	}
}

// setOf is listOf with repeats left out.
func setOf[V comparable](item codec[V]) codec[[]V] {
	c := listOf(item)
	list := c.read
	c.read = func(r *yamlReader, n *yaml.Node) []V {
		seen := map[V]bool{}
		return slices.DeleteFunc(list(r, n), func(v V) bool {
			repeat := seen[v]
			seen[v] = true
			return repeat
		})
	}
	return c
}
