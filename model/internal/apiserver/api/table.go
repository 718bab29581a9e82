package api

// Table maps the keys of one kind to values. Unlike a Go map, its order is fixed.
type Table[V any] struct{ values []V }

// Get returns the value for key, or the zero value.
func (t *Table[V]) Get(key *Key) (v V) {
	if key.Index < len(t.values) {
		v = t.values[key.Index]
	}
	return v
}

// At returns where the value for key is kept, until the next call of At.
func (t *Table[V]) At(key *Key) *V {
	if key.Index >= len(t.values) {
		t.grow(key)
	}
	return &t.values[key.Index]
}

func (t *Table[V]) grow(key *Key) {
	n := key.Index + 1
	if key.topic != nil {
		n = len(key.topic.keys) // a table that holds one key tends to hold them all
	}
	// Most tables stay short, so the first few steps of growth are long ones.
	n += max(n/4, min(2*n, 32), 3)
	t.values = append(make([]V, 0, n), t.values...)[:n]
}

// Values lists the values in the order of their keys, with zero values between.
func (t *Table[V]) Values() []V { return t.values }

// Map is a Table for keys of every kind.
type Map[V any] struct{ kinds []Table[V] }

// Get returns the value for key, or the zero value.
func (m *Map[V]) Get(key *Key) (v V) {
	if key.kind < len(m.kinds) {
		v = m.kinds[key.kind].Get(key)
	}
	return v
}

// At returns where the value for key is kept, until the next call of At.
func (m *Map[V]) At(key *Key) *V {
	if key.kind >= len(m.kinds) {
		const usualKinds = 6
		n := max(key.kind+1, usualKinds)
		m.kinds = append(make([]Table[V], 0, n), m.kinds...)[:n]
	}
	return m.kinds[key.kind].At(key)
}

// Cache is an informer's copy of a topic.
type Cache interface {
	// Feed is the name of the feed that fills it.
	Feed() string
	Topic() *Topic
	// Get returns the cached version, or nil.
	Get(*Key) Object
}
