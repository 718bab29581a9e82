package api

// PreviewDelete is what [Store.Delete] would return, and whether the object would
// be gone, given that it already has the finalizer of options.Cascade. It is for
// dry runs, and changes nothing.
func (s *Store) PreviewDelete(object Object, options DeleteOptions) (last Object, gone bool) {
	was := object.Metadata()
	grace, graceful := s.graceFor(object, options)
	if was.Deleting() {
		grace = min(grace, was.Deletion.Grace)
	}
	gone = grace == 0 && len(was.Finalizers) == 0
	if (was.Deleting() && grace == was.Deletion.Grace) || (gone && !graceful) {
		return object, gone
	}
	last = object.Clone()
	m := last.Metadata()
	m.Deletion = &Deletion{At: s.kernel.Elapsed(), Grace: grace}
	if !was.Deleting() {
		m.Generation++
	}
	return last, gone
}
