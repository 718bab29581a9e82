package api

import (
	"slices"

	"example.com/simrun/scenarios/spec"
)

// few is the room that a short list starts with.
const few = 4

// generatedLength is how many characters the server adds to a generateName.
const generatedLength = 5

// Key interns a reference.
func (s *Store) Key(ref spec.Ref) *Key {
	topic := s.Topic(ref.Kind)
	ref.Kind = topic.Kind
	if key := topic.named[qualifiedName{ref.Namespace, ref.Name}]; key != nil {
		return key
	}
	return topic.addKey(ref)
}

// qualifiedName tells apart the keys of one kind.
type qualifiedName struct{ namespace, name string }

func (t *Topic) addKey(ref spec.Ref) *Key {
	key := &Key{Ref: ref, Path: ref.String(), Index: len(t.keys), kind: t.number, topic: t}
	if t.named == nil {
		t.named, t.keys = map[qualifiedName]*Key{}, slices.Grow(t.keys, few)
	}
	t.named[qualifiedName{ref.Namespace, ref.Name}], t.keys = key, append(t.keys, key)
	return key
}

// GenerateKey returns an unused key whose name is prefix's with a random ending.
func (s *Store) GenerateKey(prefix spec.Ref) *Key {
	topic := s.Topic(prefix.Kind)
	for ref := prefix; ; {
		s.serial++
		ref.Name = prefix.Name + suffix(hashNumber(0, s.serial), generatedLength)
		if topic.named[qualifiedName{ref.Namespace, ref.Name}] == nil {
			return topic.addKey(ref)
		}
	}
}

// SkipNames passes over the next n generated names and UIDs.
func (s *Store) SkipNames(n uint64) { s.serial += n }

// KeyUnder is GenerateKey for an object that is named after its owner.
func (s *Store) KeyUnder(owner *Key, kind spec.Kind) *Key {
	return s.GenerateKey(spec.Ref{Kind: kind, Namespace: owner.Namespace, Name: owner.Name + "-"})
}
