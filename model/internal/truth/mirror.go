package truth

import (
	"slices"
	"strings"

	"example.com/simrun/model/internal/apiserver/api"
)

// pairMirror goes by the name, which is the static pod's and then the node's.
func (s *State) pairMirror(record *Pod, mirror *api.Pod) {
	ref := mirror.Key.Ref
	ref.Name = strings.TrimSuffix(ref.Name, "-"+mirror.Node)
	static := s.Pod(s.Store.Key(ref))
	record.counterpart, static.counterpart = static, record
}

// Published is the name under which the API shows a pod: for a static one, that of its mirror.
func (s *State) Published(key *api.Key) *api.Key {
	if record := s.Pod(key); record.counterpart != nil && record.Source != "" && s.Store.Get(key) == nil {
		return record.counterpart.Key
	}
	return key
}

// Behind lists the instances that a pod of the API stands for, whether or not it is still there.
func (s *State) Behind(key *api.Key, uid api.UID) []*Instance {
	record := s.Pod(key)
	if static := record.counterpart; static != nil && record.Source == "" {
		return slices.DeleteFunc(slices.Clone(static.Instances), func(i *Instance) bool {
			return key.Name != static.Key.Name+"-"+i.Node.Name
		})
	}
	return slices.DeleteFunc(slices.Clone(record.Instances), func(i *Instance) bool { return i.Pod.UID != uid })
}
