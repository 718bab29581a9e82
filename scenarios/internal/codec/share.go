package codec

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"example.com/simrun/scenarios/internal/lists"
)

// minSharedBytes is the size below which a part is clearer in place.
const minSharedBytes = 120

// WithRepeatsShared is an equivalent schema, in which each large part that stands in several
// places is one of the Definitions.
func (s *Schema) WithRepeatsShared() *Schema {
	uses := map[string]int{}
	var count func(*Schema) *Schema
	count = func(part *Schema) *Schema {
		text := part.text()
		uses[text]++
		if uses[text] == 1 {
			part.withParts(count)
		}
		return part
	}
	count(s)

	names, shared := map[string]string{}, map[string]*Schema{}
	var share func(*Schema) *Schema
	share = func(part *Schema) *Schema {
		text := part.text()
		if uses[text] < 2 || len(text) < minSharedBytes {
			return part.withParts(share)
		}
		if names[text] == "" {
			names[text] = "part-" + strconv.Itoa(len(names)+1)
			shared[names[text]] = part.withParts(share)
		}
		return Defined(names[text])
	}
	root := s.withParts(share)
	maps.Copy(shared, root.Definitions)
	root.Definitions = shared
	return root
}

func (s *Schema) text() string {
	text, _ := json.Marshal(s) // a schema holds only what JSON can
	return string(text)
}

// withParts is a copy in which replace has been given each direct part, in a fixed order.
func (s *Schema) withParts(replace func(*Schema) *Schema) *Schema {
	c := *s
	if c.Items != nil {
		c.Items = replace(c.Items)
	}
	if additional, ok := c.Additional.(*Schema); ok {
		c.Additional = replace(additional)
	}
	c.AnyOf = lists.Map(c.AnyOf, replace)
	for _, parts := range []*map[string]*Schema{&c.Properties, &c.PatternProperties, &c.Definitions} {
		*parts = maps.Clone(*parts)
		for _, name := range slices.Sorted(maps.Keys(*parts)) {
			(*parts)[name] = replace((*parts)[name])
		}
	}
	return &c
}
