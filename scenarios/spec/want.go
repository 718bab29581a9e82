package spec

import (
	"math"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// summarised lists the kinds that have a summary.
var summarised = []Kind{KindPod, KindReplicationController, KindReplicaSet, KindDeployment, KindService}

// wantFields is what an expect step takes for each kind.
var wantFields = func() map[Kind]table[[]Want] {
	common := table[[]Want]{
		wantCount(FieldRunning, "Instances that really run"),
		wantCount(FieldReady, "Instances that are ready"),
		{name: string(FieldImages), help: "Running instances by image", schema: mappingOf(countValue.schema), read: readWantImages},
	}
	replicaSet := slices.Concat(common, table[[]Want]{
		wantCount(FieldReplicas, "Replicas in the spec"),
		wantCount(FieldMinReady, "The fewest pods that were ready since 0s"),
		wantCount(FieldPeakPods, "The most pods that there were since 0s"),
		wantCount(FieldCreated, "Pods that its controller created"),
		wantCount(FieldDeleted, "Pods that its controller deleted"),
	})
	return map[Kind]table[[]Want]{
		KindPod:                   slices.Concat(common, table[[]Want]{wantCount(FieldStarts, "Starts, with the one before 0s")}),
		KindReplicationController: replicaSet,
		KindReplicaSet:            replicaSet,
		KindDeployment: slices.Concat(replicaSet, table[[]Want]{
			{name: string(FieldRevisions), help: "Spec replicas by revision", schema: mappingOf(countValue.schema), read: readWantRevisions},
			{name: string(FieldScaleWrites), help: "[revision, replicas] for each ReplicaSet created or resized",
				schema: oneOrMany(oneOrMany(countValue.schema)), read: readWantScaleWrites},
		}),
		KindService: {wantCount(FieldBalancers, "Load balancers that exist for it")},
	}
}()

func wantCount(name Field, help string) field[[]Want] {
	return field[[]Want]{name: string(name), help: help, schema: countValue.schema, read: func(r *reader, n *yaml.Node, wants *[]Want) {
		*wants = append(*wants, WantCount{name, countValue.read(r, n)})
	}}
}

func readWantImages(r *reader, n *yaml.Node, wants *[]Want) {
	for _, e := range r.dictionary(n, "counts by image, such as {v2: 3}") {
		*wants = append(*wants, WantImage{imageValue.read(r, e.key), countValue.read(r, e.value)})
	}
}

func readWantRevisions(r *reader, n *yaml.Node, wants *[]Want) {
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

func readWantScaleWrites(r *reader, n *yaml.Node, wants *[]Want) {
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
	add := func(f Field, value string) {
		if values[f] == nil {
			order = append(order, f)
		}
		values[f] = append(values[f], value)
	}
	for _, want := range wants {
		switch w := want.(type) {
		case WantCount:
			add(w.Field, strconv.Itoa(w.Count))
		case WantImage:
			add(FieldImages, flowPair(w.Image, strconv.Itoa(w.Count)))
		case WantRevision:
			add(FieldRevisions, strconv.Itoa(w.Revision)+": "+strconv.Itoa(w.Replicas))
		case WantScaleWrites:
			add(FieldScaleWrites, flowList(mapped(w, func(pair [2]int) string { return flowList(mapped(pair[:], strconv.Itoa)) })))
		}
	}
	return mapped(order, func(f Field) string {
		if f == FieldImages || f == FieldRevisions {
			return string(f) + ": " + flowMap(values[f])
		}
		return string(f) + ": " + values[f][0]
	})
}
