package kubeyaml

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/simrun/scenarios/internal/yamlfile"
)

// Place is where an object starts. Its file shows no secret.
type Place struct {
	File         *yamlfile.File
	Line, Column int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File.Name, p.Line) }

// Object is one Kubernetes object, while it is visited. Its methods make those of the
// API server's checks that the models rely on, and note what they find.
type Object struct {
	Type
	Place Place
	// Modelled says that its kind is one of the reader's Kinds.
	Modelled bool
	// Skipped names the fields that would matter on a cluster but have no model.
	Skipped []string

	file *manifestFile
	node *yaml.Node
	// earlier is how many problems the file had before this object.
	earlier int
	flaws   []manifestFlaw
}

// manifestFlaw is a fault in a decoded object, at a path such as "spec.ports.0.port".
type manifestFlaw struct {
	path, message string
	entry         string // the key at fault, if path leads to labels
}

// readObject visits an object, and returns the flaws that are yet to be reported.
func (f *manifestFile) readObject(n *yaml.Node, t Type) []manifestFlaw {
	c := &Object{Type: t, Place: Place{f.shown, n.Line, n.Column}, file: f, node: n, earlier: len(f.found)}
	if f.batch.FirstKinds == nil {
		c.visit()
	} else {
		c.visitPardoning()
	}
	return c.flaws
}

func (c *Object) visit() {
	c.classify(c.file.batch.Kinds)
	if c.Sound() {
		c.file.batch.Visit(c)
	}
}

// Sound reports whether nothing has been found wrong with the object so far.
func (c *Object) Sound() bool { return len(c.flaws) == 0 && len(c.file.found) == c.earlier }

// JSON is the whole object as its author wrote it, so it may hold secrets.
func (c *Object) JSON() []byte { return c.file.toJSON(c.node, c.Type) }

// Gives reports whether the object's author wrote a field, at a path such as "spec.replicas".
func (c *Object) Gives(path string) bool {
	n := c.node
	for name := range strings.SplitSeq(path, ".") {
		n = manifestField(n, name)
		if n == nil {
			return false
		}
	}
	return true
}

// WrittenName is the object's namespace and name, unchecked.
func (c *Object) WrittenName() (namespace, name string) {
	metadata := manifestField(c.node, "metadata")
	return manifestText(metadata, "namespace"), manifestText(metadata, "name")
}

// Fields is a Kubernetes object with only the status that is read.
type Fields[Spec, Status any] struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Spec            Spec              `json:"spec"`
	Status          Status            `json:"status"`
}

// UnreadStatus is the status of a kind whose status does not matter.
type UnreadStatus struct{}

// Decode gives the object's fields, with its name and namespace filled in and checked.
// It is nil if they cannot be read.
func Decode[Spec, Status any](c *Object) *Fields[Spec, Status] {
	o := new(Fields[Spec, Status])
	c.Skipped = c.file.decode(c.node, o)
	if !c.Sound() {
		return nil
	}
	meta := &o.Metadata
	meta.Name = cmp.Or(meta.Name, strings.TrimRight(meta.GenerateName, "-."))
	meta.Namespace = cmp.Or(meta.Namespace, metav1.NamespaceDefault)
	if meta.Name == "" {
		c.Flaw("metadata.name", "this %s has no metadata.name", c.Kind)
	} else {
		c.CheckName("metadata.name", meta.Name)
	}
	c.CheckName("metadata.namespace", meta.Namespace)
	return o
}

// Flaw notes a fault at a path such as "spec.ports.0.port". The empty path is the whole object.
func (c *Object) Flaw(path, format string, args ...any) {
	c.flaws = append(c.flaws, manifestFlaw{path: path, message: fmt.Sprintf(format, args...)})
}

// Skip notes a field with no model, if it is set.
func (c *Object) Skip(field string, set bool) {
	if set && !slices.Contains(c.Skipped, field) {
		c.Skipped = append(c.Skipped, field)
	}
}

// CheckName makes sure that a name is one that an API server takes.
func (c *Object) CheckName(path, name string) {
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		c.Flaw(path, "%s", UnlessTemplate(name, quoteWord(name)+" is not a valid name: use lower-case letters, digits, dots and -"))
	}
}

// LabelSet checks labels. It is nil if there are none.
func (c *Object) LabelSet(path string, set map[string]string) labels.Set {
	if len(set) == 0 {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(set)) {
		// Annotations that lose their indentation land here, so neither part is repeated.
		if len(validation.IsQualifiedName(key))+len(validation.IsValidLabelValue(set[key])) > 0 {
			message := UnlessTemplate(key+set[key], "this label is not valid: use at most 63 letters, digits, dots, - and _")
			c.flaws = append(c.flaws, manifestFlaw{path, message, key})
		}
	}
	return set
}

// Bounded is an optional number that must lie between zero and a limit.
func Bounded[N int32 | int64](c *Object, path string, number *N, fallback, limit int) int {
	if number == nil {
		return fallback
	}
	if *number < 0 || int64(*number) > int64(limit) {
		c.Flaw(path, "%s must be from 0 to %d, not %d", FieldName(path), limit, *number)
	}
	return int(*number)
}

// Keyword matches a value in any letter case. The first choice is the default.
func (c *Object) Keyword(path, value string, choices ...string) string {
	for _, choice := range choices {
		if value == "" || strings.EqualFold(value, choice) {
			return choice
		}
	}
	c.Flaw(path, "%s", UnlessTemplate(value, "unknown "+FieldName(path)+" "+quoteWord(value)+"; use "+strings.Join(choices, ", ")))
	return choices[0]
}

// FieldName is the last part of a path.
func FieldName(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

// CheckPort makes sure that a port is in range.
func (c *Object) CheckPort(path string, port int32) {
	if len(validation.IsValidPortNum(int(port))) > 0 {
		c.Flaw(path, "a port must be from 1 to 65535, not %d", port)
	}
}

// RollingStep is a count or a percentage as a plain number, or -1 if it is neither.
func (c *Object) RollingStep(path string, step intstr.IntOrString) int {
	n, err := intstr.GetScaledValueFromIntOrPercent(&step, 100, true)
	if err != nil || n < 0 || n > math.MaxInt32 {
		name := FieldName(path)
		c.Flaw(path, "%s", UnlessTemplate(step.StrVal, name+" must be a count or a percentage such as 25%, not "+quoteWord(step.String())))
		return -1
	}
	return n
}
