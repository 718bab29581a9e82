package codec

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/internal/suggest"
	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/yamlfile"
)

// Codec is how one type of value is read, written and described. Reading, Marshal
// and Schema all go through the same codecs, so they cannot drift apart.
type Codec[V any] struct {
	Schema *Schema
	Read   func(*Reader, *yaml.Node) V // notes any problem with the reader
	Write  func(V) string              // in flow style
}

// Field is one key of a mapping that is read into a T.
type Field[T any] struct {
	Name, Help string
	Schema     *Schema
	required   bool
	Read       func(*Reader, *yaml.Node, *T)
	Write      func(*T) string
}

// Bind makes a field that keeps its value at place.
func Bind[T, V any](name, help string, c Codec[V], place func(*T) *V) Field[T] {
	return Field[T]{
		Name: name, Help: help, Schema: c.Schema,
		Read:  func(r *Reader, n *yaml.Node, into *T) { *place(into) = c.Read(r, n) },
		Write: func(from *T) string { return c.Write(*place(from)) },
	}
}

// Needed is the field, as one that must be given.
func (f Field[T]) Needed() Field[T] {
	f.required = true
	return f
}

// Writing is the field with its own way to write the value.
func (f Field[T]) Writing(write func(*T) string) Field[T] {
	f.Write = write
	return f
}

// Table is the fields of one kind of mapping, in the order that they are written.
type Table[T any] []Field[T]

// Within lifts the fields of a part to the whole that holds it.
func Within[T, Part any](fields Table[Part], place func(*T) *Part) Table[T] {
	return lists.Map(fields, func(f Field[Part]) Field[T] {
		return Field[T]{
			Name: f.Name, Help: f.Help, Schema: f.Schema, required: f.required,
			Read:  func(r *Reader, n *yaml.Node, into *T) { f.Read(r, n, place(into)) },
			Write: func(from *T) string { return f.Write(place(from)) },
		}
	})
}

// Find is the field with a name, in any letter case, or nil.
func (t Table[T]) Find(name string) *Field[T] {
	for i := range t {
		if strings.EqualFold(t[i].Name, name) {
			return &t[i]
		}
	}
	return nil
}

// Names lists the keys.
func (t Table[T]) Names() []string { return lists.Map(t, func(f Field[T]) string { return f.Name }) }

// Read fills into from m. An empty value leaves the default. Keys listed in others
// are the caller's to read, and what names the mapping in messages.
func (t Table[T]) Read(r *Reader, m Record, what string, into *T, others ...string) {
	var misspelt []string
	for _, e := range m.Entries {
		if f := t.Find(e.Name); f != nil {
			if !yamlfile.IsNull(e.Value) {
				f.Read(r, e.Value, into)
			}
		} else if !containsFold(others, e.Name) {
			choices := slices.Concat(t.Names(), others)
			r.Fail(e.Key, "unknown field %s in %s%s", phrase.Quote(e.Name), what, phrase.Hint(e.Name, choices))
			near, _ := suggest.Related(e.Name, choices)
			misspelt = append(misspelt, near)
		}
	}
	for _, f := range t {
		if f.required && m.Get(f.Name) == nil && !slices.Contains(misspelt, f.Name) {
			r.Fail(m.Node, "%s needs %q", what, f.Name)
		}
	}
}

// Write gives "key: value" for each field that is required or differs from its default.
func (t Table[T]) Write(from, defaults *T) []string {
	var pairs []string
	for _, f := range t {
		if value := f.Write(from); f.required || value != f.Write(defaults) {
			pairs = append(pairs, f.Name+": "+value)
		}
	}
	return pairs
}

// Codec treats the whole mapping as one value.
func (t Table[T]) Codec(what string, defaults T) Codec[T] {
	return Codec[T]{
		Schema: t.Schema(),
		Read: func(r *Reader, n *yaml.Node) T {
			value := defaults
			m, ok := r.Keywords(n, what+" as a mapping")
			if ok {
				t.Read(r, m, what, &value)
			}
			return value
		},
		Write: func(value T) string { return FlowMap(t.Write(&value, &defaults)) },
	}
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}

// ListOf reads a list, or a single value as a list of one.
func ListOf[V any](item Codec[V]) Codec[[]V] {
	return Codec[[]V]{
		Schema: OneOrMany(item.Schema),
		Read: func(r *Reader, n *yaml.Node) []V {
			return lists.Map(ListItems(n), func(n *yaml.Node) V { return item.Read(r, n) })
		},
		Write: func(values []V) string { return FlowList(lists.Map(values, item.Write)) },
	}
}

// SetOf is ListOf with repeats left out.
func SetOf[V comparable](item Codec[V]) Codec[[]V] {
	c := ListOf(item)
	list := c.Read
	c.Read = func(r *Reader, n *yaml.Node) []V {
		seen := map[V]bool{}
		return slices.DeleteFunc(list(r, n), func(v V) bool {
			repeat := seen[v]
			seen[v] = true
			return repeat
		})
	}
	return c
}
