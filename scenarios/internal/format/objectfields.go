package format

import (
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/spec"
)

// objectField is a key of an object.
type objectField struct {
	codec.Field[objectForm]
	// change is nil unless a set step can change the field.
	change *changeForm
}

// fixed makes a field that no set step changes.
func fixed[V any](name, help string, c codec.Codec[V], place func(*objectForm) *V) objectField {
	return objectField{Field: codec.Bind(name, help, c, place)}
}

// settable makes a field that a set step changes with a C, which must be a V under
// another name.
func settable[C spec.Change, V any](name, help string, c codec.Codec[V], place func(*objectForm) *V) objectField {
	return objectField{codec.Bind(name, help, c, place), changeBy[C](name, c, place)}
}

func (f objectField) writtenBy(write func(*objectForm) string) objectField {
	f.Field = f.Writing(write)
	return f
}

// objectTable is the keys of a kind, in the order that they are written.
type objectTable []objectField

// given is the keys as the definition of an object gives them.
func (t objectTable) given() codec.Table[objectForm] {
	return lists.Map(t, func(f objectField) codec.Field[objectForm] { return f.Field })
}

// fixedBut is the same keys, of which a set step changes only those named.
func (t objectTable) fixedBut(names ...string) objectTable {
	return lists.Map(t, func(f objectField) objectField {
		if !slices.Contains(names, f.Name) {
			f.change = nil
		}
		return f
	})
}

// without is the keys but for those named.
func (t objectTable) without(names ...string) objectTable {
	return slices.DeleteFunc(slices.Clone(t), func(f objectField) bool { return slices.Contains(names, f.Name) })
}

// changes is the keys as a set step gives them.
func (t objectTable) changes() (fields codec.Table[stepForm]) {
	for _, f := range t {
		if f.change != nil {
			fields = append(fields, codec.Field[stepForm]{Name: f.Name, Help: f.Help, Schema: f.Schema,
				Read: func(r *codec.Reader, n *yaml.Node, s *stepForm) { s.changes = append(s.changes, f.change.read(r, n)) }})
		}
	}
	return fields
}

var (
	sourceValue = codec.Keyword("source", allSources...)

	nameField = objectField{Field: codec.Bind("name", "The object's name", codec.Name, func(f *objectForm) *string { return &f.name }).Needed()}

	namespaceField = fixed("namespace", "The object's namespace", codec.Name, func(f *objectForm) *string { return &f.namespace })
	cpuField       = settable[spec.SetCPU]("cpu", "CPU that a pod requests, or that a node has", codec.CPU,
		func(f *objectForm) *int64 { return &f.template.Requests.MilliCPU })
	memoryField = settable[spec.SetMemory]("memory", "Memory that a pod requests, or that a node has", codec.Memory,
		func(f *objectForm) *int64 { return &f.template.Requests.Memory })
	labelsField = settable[spec.SetLabels]("labels", "Labels of the node, the pod, or the workload's pods", codec.Labels,
		func(f *objectForm) *labels.Set { return &f.template.Labels }).writtenBy(writeGivenLabels)
)

// writeGivenLabels tells labels that were left out from an empty set.
func writeGivenLabels(f *objectForm) string {
	if f.template.Labels == nil {
		return ""
	}
	return codec.WriteLabels(f.template.Labels)
}

var templateFields = slices.Concat(objectTable{
	settable[spec.SetImage]("image", "The pod's image", codec.Image, func(f *objectForm) *string { return &f.template.Image }),
	cpuField, memoryField,
	settable[spec.SetHostPorts]("hostPort", "Ports that the pod takes on its node", codec.SetOf(codec.Port),
		func(f *objectForm) *[]int32 { return &f.template.HostPorts }),
	fixed("hostBinding", "Host ports with a protocol or an address, as [ADDRESS:]PORT[/PROTOCOL]", codec.SetOf(bindingValue),
		func(f *objectForm) *[]spec.HostBinding { return &f.template.HostBindings }),
	settable[spec.SetNodeSelector]("nodeSelector", "Labels that the pod's node must have", codec.Labels,
		func(f *objectForm) *labels.Set { return &f.template.NodeSelector }),
	settable[spec.SetGrace]("grace", "The grace period of a deletion", codec.Duration,
		func(f *objectForm) *time.Duration { return &f.template.Grace }),
	fixed("readyDelay", "The least time from starting to being ready", codec.Duration,
		func(f *objectForm) *time.Duration { return &f.template.ReadyDelay }),
	settable[spec.SetConfig]("config", "Any text that stands for the rest of the pod's definition", codec.Text,
		func(f *objectForm) *string { return &f.template.Config }),
}, detailFields)
