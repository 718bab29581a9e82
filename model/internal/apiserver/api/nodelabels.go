package api

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Every node has the labels that a kubelet sets, unless it gives them other values. They are
// stored only where a client could read them, which spares a plain run a map for each node.

const betaOS, betaArch = "beta.kubernetes.io/os", "beta.kubernetes.io/arch"

// KubeletLabels are those that a kubelet gives its Node.
var KubeletLabels = []string{corev1.LabelHostname, corev1.LabelOSStable, corev1.LabelArchStable, betaOS, betaArch}

func kubeletLabel(node, key string) (value string, ok bool) {
	switch key {
	case corev1.LabelHostname:
		return node, true
	case corev1.LabelOSStable, betaOS:
		return "linux", true
	case corev1.LabelArchStable, betaArch:
		return "amd64", true
	}
	return "", false
}

// Label is the value of one of the node's labels, the kubelet's included.
func (r *Room) Label(key string) (value string, ok bool) {
	value, ok = r.Labels[key]
	if ok {
		return value, true
	}
	return kubeletLabel(r.Name, key)
}

// StoreKubeletLabels spells out the kubelet's labels, on a Node that is yet to be stored.
func (n *Node) StoreKubeletLabels() { n.Labels = withKubeletLabels(n.Key.Name, n.Labels) }

func withKubeletLabels(node string, own labels.Set) labels.Set {
	set := labels.Set{}
	for _, key := range KubeletLabels {
		set[key], _ = kubeletLabel(node, key)
	}
	return labels.Merge(set, own)
}

// relabel replaces the user's own labels.
func (n *Node) relabel(own labels.Set) {
	for key, value := range n.Labels { //maporder:ok it fills a map
		if slices.Contains(KubeletLabels, key) && !own.Has(key) {
			own = labels.Merge(own, labels.Set{key: value})
		}
	}
	n.Labels = own
}

// Matches reports whether the node satisfies a pod's selector and required node affinity.
func (n *Node) Matches(t *Template) bool {
	room := n.Room()
	return room.Selects(t)
}
