package api

import "example.com/simrun/scenarios/spec"

// generatedLength is how many characters the server adds to a generateName.
const generatedLength = 5

// Key interns a reference.
func (s *Store) Key(ref spec.Ref) *Key {
	key, slot := s.lookUp(ref)
	if key == nil {
		key = s.addKey(slot, ref, ref.String())
	}
	return key
}

// lookUp returns the key of a reference or, if there is none, the slot for one.
func (s *Store) lookUp(ref spec.Ref) (*Key, uint64) {
	for slot := hashText(hashText(hashText(0, string(ref.Kind)), ref.Namespace), ref.Name); ; slot++ {
		if key := s.keys[slot]; key == nil || key.Ref == ref {
			return key, slot
		}
	}
}

func (s *Store) addKey(slot uint64, ref spec.Ref, path string) *Key {
	topic, key := s.Topic(ref.Kind), s.names.New()
	key.Ref, key.Path, key.Index, key.kind, key.topic = ref, path, len(topic.keys), topic.number, topic
	key.Name = path[len(path)-len(ref.Name):] // one string in place of two
	s.keys[slot], topic.keys = key, append(topic.keys, key)
	return key
}

// GenerateKey returns an unused key whose name is prefix's with a random ending.
func (s *Store) GenerateKey(prefix spec.Ref) *Key {
	return s.generate(prefix, prefix.String())
}

// KeyUnder is GenerateKey for an object that is named after its owner.
func (s *Store) KeyUnder(owner *Key, kind spec.Kind) *Key {
	if last := &s.lastPrefix; last.owner != owner || last.ref.Kind != kind {
		last.owner, last.ref = owner, spec.Ref{Kind: kind, Namespace: owner.Namespace, Name: owner.Name + "-"}
		last.path = last.ref.String()
	}
	return s.generate(s.lastPrefix.ref, s.lastPrefix.path)
}

// prefix is the start of the names that are generated under an owner.
type prefix struct {
	owner *Key
	ref   spec.Ref
	path  string
}

func (s *Store) generate(prefix spec.Ref, prefixPath string) *Key {
	for ref := prefix; ; {
		s.serial++
		path := prefixPath + suffix(hashNumber(0, s.serial), generatedLength)
		ref.Name = path[len(prefixPath)-len(prefix.Name):]
		if key, slot := s.lookUp(ref); key == nil {
			return s.addKey(slot, ref, path)
		}
	}
}
