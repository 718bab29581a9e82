package controller

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/scenarios/spec"
)

// NodeIndex groups a cache's pods by node. It is built when it is first read.
type NodeIndex struct {
	byNode map[string][]*api.Key
}

// Update must be told of every change to the cache.
func (x *NodeIndex) Update(n *clientgo.Notification) {
	from, to := nodeOf(n.Cached), nodeOf(n.New)
	if x.byNode == nil || from == to {
		return
	}
	if from != "" {
		x.byNode[from] = slices.DeleteFunc(x.byNode[from], func(key *api.Key) bool { return key == n.Key })
	}
	if to != "" && !slices.Contains(x.byNode[to], n.Key) {
		x.byNode[to] = append(x.byNode[to], n.Key)
	}
}

// On lists the cached pods of a node. The list is the caller's.
func (x *NodeIndex) On(pods *clientgo.Informer, node string) (found []*api.Pod) {
	if x.byNode == nil {
		x.byNode = map[string][]*api.Key{}
		for _, pod := range pods.Values() {
			if name := nodeOf(pod); name != "" {
				x.byNode[name] = append(x.byNode[name], pod.Metadata().Key)
			}
		}
	}
	for _, key := range x.byNode[node] {
		if pod := api.As[*api.Pod](pods.Get(key)); pod != nil && pod.Node == node {
			found = append(found, pod)
		}
	}
	return found
}

func nodeOf(object api.Object) string {
	if pod := api.As[*api.Pod](object); pod != nil {
		return pod.Node
	}
	return ""
}

// NodeKey is the key of a Node.
func (h *Host) NodeKey(name string) *api.Key {
	return h.Store().Key(spec.Ref{Kind: spec.KindNode, Name: name})
}
