package format

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/manifest"
	"example.com/simrun/scenarios/internal/spec"
	"example.com/simrun/scenarios/internal/yamlfile"
)

// inventory is the nodes and objects of a scenario or an apply step, in file order.
type inventory struct {
	reader  *reader // of the file that it is in
	objects []declared
}

var inventoryFields = slices.Concat(
	lists.Map(listedKinds, func(k *kindForm) codec.Field[inventory] {
		return inventoryField(k.list, "The "+k.list, codec.Defined(string(k.kind)),
			func(r *reader, n *yaml.Node) []declared { return r.readList(n, k) })
	}),
	codec.Table[inventory]{
		inventoryField("objects", "Objects of mixed kinds, in order", codec.Defined("object"),
			func(r *reader, n *yaml.Node) []declared { return r.readList(n, nil) }),
		inventoryField("manifests", "Kubernetes manifests: files or folders relative to this file, or objects in place",
			manifestSchema, (*reader).readManifests),
	})

func inventoryField(name, help string, item *codec.Schema, read func(*reader, *yaml.Node) []declared) codec.Field[inventory] {
	return codec.Field[inventory]{Name: name, Help: help, Schema: codec.OneOrMany(item), Read: func(_ *codec.Reader, n *yaml.Node, into *inventory) {
		into.objects = append(into.objects, read(into.reader, n)...)
	}}
}

// readList reads a list of objects of one kind or, if that is nil, of any.
func (r *reader) readList(n *yaml.Node, kind *kindForm) (objects []declared) {
	for _, item := range codec.ListItems(n) {
		if kind == nil && r.isKubernetesObject(item) {
			objects = append(objects, r.readManifests(item)...)
		} else {
			objects = append(objects, r.readObjects(item, kind)...)
		}
	}
	return objects
}

func (r *reader) isKubernetesObject(n *yaml.Node) bool {
	if !codec.IsMapping(n) {
		return false
	}
	m, _ := r.Keywords(n, "")
	return m.Get("apiVersion") != nil
}

// readManifests reads paths and Kubernetes objects. Neighbours of one sort are read
// together, so that a dump's pods find their owners.
func (r *reader) readManifests(n *yaml.Node) (objects []declared) {
	for items := codec.ListItems(n); len(items) > 0; {
		inPlace := codec.IsMapping(items[0])
		end := slices.IndexFunc(items, func(item *yaml.Node) bool { return codec.IsMapping(item) != inPlace })
		if end < 0 {
			end = len(items)
		}
		var set manifest.Set
		var found yamlfile.Problems
		if inPlace {
			set, found = r.manifests.ReadNode(r.File, &yaml.Node{Kind: yaml.SequenceNode, Tag: "!!seq", Content: items[:end]})
		} else {
			set, found = r.manifests.ReadPaths(r.readPaths(items[:end])...)
		}
		objects, items = append(objects, r.imported(set, found, items[0])...), items[end:]
	}
	return objects
}

// readPaths gives the paths that exist, from the scenario's folder.
func (r *reader) readPaths(items []*yaml.Node) (paths []string) {
	for _, item := range items {
		path, ok := r.Scalar(item, "a path or a Kubernetes object")
		if ok && path == "" {
			r.Fail(item, "a path cannot be empty")
			ok = false
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(r.File.Name), path)
		}
		if ok {
			err := readable(path)
			r.Check(item, err)
			ok = err == nil
		}
		if ok {
			paths = append(paths, path)
		} else {
			r.partial = true
		}
	}
	return paths
}

// imported takes in what the manifest reader made of the entry at n.
func (r *reader) imported(set manifest.Set, found yamlfile.Problems, n *yaml.Node) []declared {
	r.Found, r.partial = append(r.Found, found...), r.partial || len(found) > 0
	r.faultyManifests = r.faultyManifests || len(found) > 0
	objects := lists.Map(set.Nodes, func(node spec.Node) spec.Object {
		node.Sources = nil
		return node
	})
	return lists.Map(append(objects, set.Objects...), func(o spec.Object) declared {
		if d, ok := o.(spec.Deployment); ok && d.Strategy == spec.Recreate {
			d.MaxSurge, d.MaxUnavailable = quarter, quarter
			o = d
		}
		return declared{object: o, at: codec.Record{Node: n}, imported: true, place: set.Places[o.Ref()], given: set.Given[o.Ref()]}
	})
}

// readable refuses a path that is missing, or that reading might never finish.
func readable(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("cannot read manifests: %w", err)
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return fmt.Errorf("cannot read manifests: %s is neither a file nor a folder", path)
	}
	return nil
}
