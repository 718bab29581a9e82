// Package codec describes YAML values and mappings in tables, from which reading, writing
// and a JSON Schema all follow. It knows no type of a scenario.
package codec
