package api

// ByNode maps the names of nodes to values, in the order of their addition. A walk
// over pods mostly stays on one node or goes on to the next, so it looks at those
// two before it hashes anything.
type ByNode[V any] struct {
	entries []nodeEntry[V]
	places  map[string]int
	last    int
}

type nodeEntry[V any] struct {
	name  string
	value V
}

// Get returns the value for a node, or the zero value.
func (m *ByNode[V]) Get(name string) (v V) {
	for i := m.last; i < min(m.last+2, len(m.entries)); i++ {
		if e := &m.entries[i]; e.name == name {
			m.last = i
			return e.value
		}
	}
	if i, ok := m.places[name]; ok {
		m.last, v = i, m.entries[i].value
	}
	return v
}

// Add adds a node that is not there yet.
func (m *ByNode[V]) Add(name string, v V) {
	if m.places == nil {
		m.places = map[string]int{}
	}
	m.last = len(m.entries)
	m.places[name], m.entries = m.last, append(m.entries, nodeEntry[V]{name, v})
}
