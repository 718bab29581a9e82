package api

// NextUID is the UID of the next object to be created or seeded, provided that no
// name is generated first. A Job's selector holds its UID before it is stored.
func (s *Store) NextUID() UID { return uidAt(s.serial + 1) }

func uidAt(serial uint64) UID { return UID(hashNumber(1, serial) | 1) }
