package format

import (
	"fmt"
	"math"
	"strconv"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/spec"
	"example.com/simrun/scenarios/internal/yamlfile"
)

// instanceWants are in the summary of anything that runs.
var instanceWants = codec.Table[[]spec.Want]{
	wantCount(spec.FieldRunning, "Instances that really run"),
	wantCount(spec.FieldReady, "Instances that are ready"),
	{Name: string(spec.FieldImages), Help: "Running instances by image", Schema: codec.MappingOf(codec.Count.Schema), Read: readWantImages},
}

func wantCount(name spec.Field, help string) codec.Field[[]spec.Want] {
	return codec.Field[[]spec.Want]{Name: string(name), Help: help, Schema: codec.Count.Schema, Read: func(r *codec.Reader, n *yaml.Node, wants *[]spec.Want) {
		*wants = append(*wants, spec.WantCount{Field: name, Count: codec.Count.Read(r, n)})
	}}
}

func readWantImages(r *codec.Reader, n *yaml.Node, wants *[]spec.Want) {
	for _, e := range r.Dictionary(n, "counts by image, such as {v2: 3}") {
		*wants = append(*wants, spec.WantImage{Image: codec.Image.Read(r, e.Key), Count: codec.Count.Read(r, e.Value)})
	}
}

func readWantRevisions(r *codec.Reader, n *yaml.Node, wants *[]spec.Want) {
	m, _ := r.Mapping(n, "replicas by revision, such as {1: 0, 2: 3}", func(key string) string {
		if revision, err := codec.ParseWhole(key, 0, math.MaxInt32); err == nil {
			return strconv.FormatInt(revision, 10)
		}
		return key
	})
	for _, e := range m.Entries {
		*wants = append(*wants, spec.WantRevision{Revision: codec.Ordinal.Read(r, e.Key), Replicas: codec.Count.Read(r, e.Value)})
	}
}

func readWantScaleWrites(r *codec.Reader, n *yaml.Node, wants *[]spec.Want) {
	items := codec.ListItems(n)
	if len(items) > 0 && yamlfile.Unalias(items[0]).Kind == yaml.ScalarNode {
		items = []*yaml.Node{n}
	}
	writes := spec.WantScaleWrites{}
	for _, item := range items {
		if pair := codec.ListItems(item); len(pair) == 2 {
			writes = append(writes, [2]int{codec.Ordinal.Read(r, pair[0]), codec.Count.Read(r, pair[1])})
		} else {
			r.Fail(item, "a scale write is a pair: [revision, replicas]")
		}
	}
	*wants = append(*wants, writes)
}

// writeWants gives "key: value" for each field, in order of first mention.
func writeWants(wants []spec.Want) []string {
	var order []spec.Field
	values := map[spec.Field][]string{}
	for _, want := range wants {
		f, value := writeWant(want)
		if values[f] == nil {
			order = append(order, f)
		}
		values[f] = append(values[f], value)
	}
	return lists.Map(order, func(f spec.Field) string {
		if f == spec.FieldImages || f == spec.FieldRevisions {
			return string(f) + ": " + codec.FlowMap(values[f])
		}
		return string(f) + ": " + values[f][0]
	})
}

// writeWant gives a want's field, and its value or one entry of that.
func writeWant(want spec.Want) (spec.Field, string) {
	switch w := want.(type) {
	case spec.WantCount:
		return w.Field, strconv.Itoa(w.Count)
	case spec.WantImage:
		return spec.FieldImages, codec.FlowPair(w.Image, strconv.Itoa(w.Count))
	case spec.WantRevision:
		return spec.FieldRevisions, strconv.Itoa(w.Revision) + ": " + strconv.Itoa(w.Replicas)
	case spec.WantScaleWrites:
		pairs := lists.Map(w, func(pair [2]int) string { return codec.FlowList(lists.Map(pair[:], strconv.Itoa)) })
		return spec.FieldScaleWrites, codec.FlowList(pairs)
	}
	panic(fmt.Sprintf("format: cannot write a %T", want))
}
