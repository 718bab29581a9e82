package spec

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"
)

// inventory is the nodes and objects of a scenario or an apply step, in file order.
type inventory struct {
	reader  *reader // of the file that it is in
	objects []declared
}

var inventoryFields = slices.Concat(
	mapped(listedKinds, func(k *kindForm) field[inventory] {
		return inventoryField(k.list, "The "+k.list, defined(string(k.kind)),
			func(r *reader, n *yaml.Node) []declared { return r.readList(n, k) })
	}),
	table[inventory]{
		inventoryField("objects", "Objects of mixed kinds, in order", defined("object"),
			func(r *reader, n *yaml.Node) []declared { return r.readList(n, nil) }),
		inventoryField("manifests", "Kubernetes manifests: files or folders relative to this file, or objects in place",
			manifestSchema, (*reader).readManifests),
	})

func inventoryField(name, help string, item *jsonSchema, read func(*reader, *yaml.Node) []declared) field[inventory] {
	return field[inventory]{name: name, help: help, schema: oneOrMany(item), read: func(_ *yamlReader, n *yaml.Node, into *inventory) {
		into.objects = append(into.objects, read(into.reader, n)...)
	}}
}

// readList reads a list of objects of one kind or, if that is nil, of any.
func (r *reader) readList(n *yaml.Node, kind *kindForm) (objects []declared) {
	for _, item := range listItems(n) {
		if kind == nil && r.isKubernetesObject(item) {
			objects = append(objects, r.readManifests(item)...)
		} else {
			objects = append(objects, r.readObjects(item, kind)...)
		}
	}
	return objects
}

func (r *reader) isKubernetesObject(n *yaml.Node) bool {
	if !isMapping(n) {
		return false
	}
	m, _ := r.keywords(n, "")
	return m.get("apiVersion") != nil
}

// readManifests reads paths and Kubernetes objects. Neighbours of one sort are read
// together, so that a dump's pods find their owners.
func (r *reader) readManifests(n *yaml.Node) (objects []declared) {
	for items := listItems(n); len(items) > 0; {
		inPlace := isMapping(items[0])
		end := slices.IndexFunc(items, func(item *yaml.Node) bool { return isMapping(item) != inPlace })
		if end < 0 {
			end = len(items)
		}
		var set manifestSet
		var found problems
		if inPlace {
			set, found = r.manifests.readNode(r.file, &yaml.Node{Kind: yaml.SequenceNode, Tag: "!!seq", Content: items[:end]})
		} else if paths := r.readPaths(items[:end]); len(paths) > 0 {
			set, found = r.manifests.readPaths(paths...)
		}
		objects, items = append(objects, r.imported(set, found, items[0])...), items[end:]
	}
	return objects
}

// readPaths gives the paths that exist, from the scenario's folder.
func (r *reader) readPaths(items []*yaml.Node) (paths []string) {
	for _, item := range items {
		path, ok := r.scalar(item, "a path or a Kubernetes object")
		if ok && path == "" {
			r.fail(item, "a path cannot be empty")
			ok = false
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(r.file.name), path)
		}
		if ok && r.check(item, readable(path)) {
			paths = append(paths, path)
		} else {
			r.partial = true
		}
	}
	return paths
}

// imported takes in what the manifest reader made of the entry at n.
func (r *reader) imported(set manifestSet, found problems, n *yaml.Node) []declared {
	r.found, r.partial = append(r.found, found...), r.partial || len(found) > 0
	objects := mapped(set.nodes, func(node Node) Object {
		node.Sources = nil
		return node
	})
	return mapped(append(objects, set.objects...), func(o Object) declared {
		if d, ok := o.(Deployment); ok && d.Strategy == Recreate {
			d.MaxSurge, d.MaxUnavailable = quarter, quarter
			o = d
		}
		return declared{object: o, at: record{node: n}, imported: true, place: set.places[o.Ref()]}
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
