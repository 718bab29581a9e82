package spec

import (
	"math"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// Field is a field of an object's summary.
type Field string

// The fields of summaries.
const (
	FieldReplicas    Field = "replicas"
	FieldRunning     Field = "running"
	FieldReady       Field = "ready"
	FieldStarts      Field = "starts"
	FieldImages      Field = "images"
	FieldMinReady    Field = "minReady"
	FieldPeakPods    Field = "peakPods"
	FieldCreated     Field = "created"
	FieldDeleted     Field = "deleted"
	FieldRevisions   Field = "revisions"
	FieldScaleWrites Field = "scaleWrites"
	FieldBalancers   Field = "balancers"
)

// Want is a [WantCount], [WantImage], [WantRevision] or [WantScaleWrites].
type Want interface {
	// written is the field, and its value or one entry of that.
	written() (Field, string)
}

// WantCount expects a value of a field that is a single number.
type WantCount struct {
	Field Field
	Count int
}

// WantImage expects so many running instances of an image.
type WantImage struct {
	Image string
	Count int
}

// WantRevision expects the spec replicas of one revision's ReplicaSet.
type WantRevision struct{ Revision, Replicas int }

// WantScaleWrites expects the whole list of [revision, replicas] writes.
type WantScaleWrites [][2]int

// instanceWants are in the summary of anything that runs.
var instanceWants = table[[]Want]{
	wantCount(FieldRunning, "Instances that really run"),
	wantCount(FieldReady, "Instances that are ready"),
	{name: string(FieldImages), help: "Running instances by image", schema: mappingOf(countValue.schema), read: readWantImages},
}

func wantCount(name Field, help string) field[[]Want] {
	return field[[]Want]{name: string(name), help: help, schema: countValue.schema, read: func(r *yamlReader, n *yaml.Node, wants *[]Want) {
		*wants = append(*wants, WantCount{name, countValue.read(r, n)})
	}}
}

func readWantImages(r *yamlReader, n *yaml.Node, wants *[]Want) {
	for _, e := range r.dictionary(n, "counts by image, such as {v2: 3}") {
		*wants = append(*wants, WantImage{imageValue.read(r, e.key), countValue.read(r, e.value)})
	}
}

func readWantRevisions(r *yamlReader, n *yaml.Node, wants *[]Want) {
	m, _ := r.record(n, "replicas by revision, such as {1: 0, 2: 3}", func(key string) string {
		if revision, err := parseWhole(key, 0, math.MaxInt32); err == nil {
			return strconv.FormatInt(revision, 10)
		}
		return key
	})
	for _, e := range m.entries {
		*wants = append(*wants, WantRevision{ordinalValue.read(r, e.key), countValue.read(r, e.value)})
	}
}

func readWantScaleWrites(r *yamlReader, n *yaml.Node, wants *[]Want) {
	items := listItems(n)
	if len(items) > 0 && unalias(items[0]).Kind == yaml.ScalarNode {
		items = []*yaml.Node{n}
	}
	writes := WantScaleWrites{}
	for _, item := range items {
		if pair := listItems(item); len(pair) == 2 {
			writes = append(writes, [2]int{ordinalValue.read(r, pair[0]), countValue.read(r, pair[1])})
		} else {
			r.fail(item, "a scale write is a pair: [revision, replicas]")
		}
	}
	*wants = append(*wants, writes)
}

// writeWants gives "key: value" for each field, in order of first mention.
func writeWants(wants []Want) []string {
	var order []Field
	values := map[Field][]string{}
	for _, want := range wants {
		f, value := want.written()
		if values[f] == nil {
			order = append(order, f)
		}
		values[f] = append(values[f], value)
	}
	return mapped(order, func(f Field) string {
		if f == FieldImages || f == FieldRevisions {
			return string(f) + ": " + flowMap(values[f])
		}
		return string(f) + ": " + values[f][0]
	})
}

func (w WantCount) written() (Field, string) { return w.Field, strconv.Itoa(w.Count) }

func (w WantImage) written() (Field, string) {
	return FieldImages, flowPair(w.Image, strconv.Itoa(w.Count))
}

func (w WantRevision) written() (Field, string) {
	return FieldRevisions, strconv.Itoa(w.Revision) + ": " + strconv.Itoa(w.Replicas)
}

func (w WantScaleWrites) written() (Field, string) {
	return FieldScaleWrites, flowList(mapped(w, func(pair [2]int) string { return flowList(mapped(pair[:], strconv.Itoa)) }))
}
