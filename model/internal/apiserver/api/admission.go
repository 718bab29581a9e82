package api

// Admission is an admission plugin. It sees every create and update that has
// passed its preconditions, whoever makes it, but not the objects of the start.
type Admission interface {
	// Admit may change object, or refuse it with an error. old is nil for a create.
	Admit(by Author, old, object Object) error
}

// AddAdmission appends a plugin to those that a write must pass, in order.
func (s *Store) AddAdmission(plugin Admission) { s.admission = append(s.admission, plugin) }

func (s *Store) admit(by Author, old, object Object) error {
	for _, plugin := range s.admission {
		if err := plugin.Admit(by, old, object); err != nil {
			return err
		}
	}
	return nil
}
