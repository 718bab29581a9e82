package spec

import (
	"time"

	"go.yaml.in/yaml/v3"

	"k8s.io/apimachinery/pkg/labels"
)

// objectField is a key of an object.
type objectField struct {
	field[objectForm]
	// change is nil unless a set step can change the field.
	change *changeForm
}

// fixed makes a field that no set step changes.
func fixed[V any](name, help string, c codec[V], place func(*objectForm) *V) objectField {
	return objectField{field: bind(name, help, c, place)}
}

// settable makes a field that a set step changes with a C, which must be a V under
// another name.
func settable[C Change, V any](name, help string, c codec[V], place func(*objectForm) *V) objectField {
	return objectField{bind(name, help, c, place), changeBy[C](name, c)}
}

func (f objectField) writtenBy(write func(*objectForm) string) objectField {
	f.field = f.writing(write)
	return f
}

// objectTable is the keys of a kind, in the order that they are written.
type objectTable []objectField

// given is the keys as the definition of an object gives them.
func (t objectTable) given() table[objectForm] {
	return mapped(t, func(f objectField) field[objectForm] { return f.field })
}

// changes is the keys as a set step gives them.
func (t objectTable) changes() (fields table[stepForm]) {
	for _, f := range t {
		if f.change != nil {
			fields = append(fields, field[stepForm]{name: f.name, help: f.help, schema: f.schema,
				read: func(r *yamlReader, n *yaml.Node, s *stepForm) { s.changes = append(s.changes, f.change.read(r, n)) }})
		}
	}
	return fields
}

var (
	sourceValue = keywordValue("source", allSources...)

	nameField = objectField{field: bind("name", "The object's name", nameValue, func(f *objectForm) *string { return &f.name }).needed()}

	namespaceField = fixed("namespace", "The object's namespace", nameValue, func(f *objectForm) *string { return &f.namespace })
	cpuField       = settable[SetCPU]("cpu", "CPU that a pod requests, or that a node has", cpuValue,
		func(f *objectForm) *int64 { return &f.template.Requests.MilliCPU })
	memoryField = settable[SetMemory]("memory", "Memory that a pod requests, or that a node has", memoryValue,
		func(f *objectForm) *int64 { return &f.template.Requests.Memory })
	labelsField = settable[SetLabels]("labels", "Labels of the node, the pod, or the workload's pods", labelsValue,
		func(f *objectForm) *labels.Set { return &f.template.Labels }).writtenBy(writeGivenLabels)
)

// writeGivenLabels tells labels that were left out from an empty set.
func writeGivenLabels(f *objectForm) string {
	if f.template.Labels == nil {
		return ""
	}
	return writeLabels(f.template.Labels)
}

var templateFields = objectTable{
	settable[SetImage]("image", "The pod's image", imageValue, func(f *objectForm) *string { return &f.template.Image }),
	cpuField, memoryField,
	settable[SetHostPorts]("hostPort", "Ports that the pod takes on its node", setOf(portValue),
		func(f *objectForm) *[]int32 { return &f.template.HostPorts }),
	settable[SetNodeSelector]("nodeSelector", "Labels that the pod's node must have", labelsValue,
		func(f *objectForm) *labels.Set { return &f.template.NodeSelector }),
	settable[SetGrace]("grace", "The grace period of a deletion", durationValue,
		func(f *objectForm) *time.Duration { return &f.template.Grace }),
	fixed("readyDelay", "The least time from starting to being ready", durationValue,
		func(f *objectForm) *time.Duration { return &f.template.ReadyDelay }),
	settable[SetConfig]("config", "Any text that stands for the rest of the pod's definition", textValue,
		func(f *objectForm) *string { return &f.template.Config }),
}
