package spec

import (
	"cmp"
	"slices"
)

// Protocol is that of a port.
type Protocol string

// The protocols.
const (
	TCP  Protocol = "TCP"
	UDP  Protocol = "UDP"
	SCTP Protocol = "SCTP"
)

// HostBinding is a host port with its protocol and address.
type HostBinding struct {
	// Address is empty for every address of the node.
	Address  string
	Port     int32
	Protocol Protocol
}

// Bindings is all that a pod takes of its node's ports.
func (t Template) Bindings() []HostBinding {
	all := slices.Clone(t.HostBindings)
	for _, port := range t.HostPorts {
		if !slices.ContainsFunc(t.HostBindings, func(b HostBinding) bool { return b.Port == port }) {
			all = append(all, HostBinding{Port: port, Protocol: TCP})
		}
	}
	return all
}

// NewHostBinding fills in Kubernetes' defaults.
func NewHostBinding(address string, port int32, protocol Protocol) HostBinding {
	if address == "0.0.0.0" {
		address = ""
	}
	return HostBinding{address, port, cmp.Or(protocol, TCP)}
}

// TidyBindings gives a template's bindings their one spelling: each port is in HostPorts,
// and the bindings are sorted, without those that HostPorts implies.
func TidyBindings(t *Template) {
	all := slices.Compact(slices.SortedFunc(slices.Values(t.HostBindings), func(a, b HostBinding) int {
		return cmp.Or(cmp.Compare(a.Port, b.Port), cmp.Compare(a.Protocol, b.Protocol), cmp.Compare(a.Address, b.Address))
	}))
	t.HostBindings = nil
	for _, b := range all {
		if !slices.Contains(t.HostPorts, b.Port) {
			t.HostPorts = append(slices.Clip(t.HostPorts), b.Port)
		}
		narrows := func(other HostBinding) bool {
			return other.Port == b.Port && (other.Address != "" || other.Protocol != TCP)
		}
		if slices.ContainsFunc(all, narrows) {
			t.HostBindings = append(t.HostBindings, b)
		}
	}
}
