package rest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// readCRDs reads files, and the YAML and JSON files directly inside folders.
// Other documents, such as a kustomization, are passed over.
func readCRDs(paths []string) ([]*resource, error) {
	var all []*resource
	for _, path := range paths {
		files, err := manifestsIn(path)
		if err != nil {
			return nil, fmt.Errorf("reading CRDs: %w", err)
		}
		found := 0
		for _, file := range files {
			resources, err := readCRDFile(file)
			if err != nil {
				return nil, fmt.Errorf("reading CRDs from %s: %w", file, err)
			}
			found += len(resources)
			all = append(all, slices.DeleteFunc(resources, func(r *resource) bool {
				return slices.ContainsFunc(all, func(earlier *resource) bool { return earlier.gvk == r.gvk })
			})...)
		}
		if found == 0 {
			return nil, fmt.Errorf("reading CRDs: %s holds no CustomResourceDefinition", path)
		}
	}
	return all, nil
}

func manifestsIn(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	var files []string
	for _, entry := range entries {
		if !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(entry.Name()))) {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return files, err
}

func readCRDFile(file string) (all []*resource, err error) {
	err = eachDocument(file, func(value any) error {
		resources, err := definedBy(value)
		all = append(all, resources...)
		return err
	})
	return all, err
}

// eachDocument visits the YAML or JSON documents of a file, as decoded JSON.
func eachDocument(file string, visit func(any) error) error {
	data, err := os.ReadFile(file)
	for decoder := yaml.NewYAMLOrJSONDecoder(withoutByteOrderMark(data), len(data)+1); err == nil; {
		var value any
		err = decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(value)
		}
	}
	return err
}

// definedBy is the resources that a CRD, or a list of them, defines.
func definedBy(value any) (all []*resource, err error) {
	fields, _ := value.(map[string]any)
	doc := unstructured.Unstructured{Object: fields}
	items, _ := fields["items"].([]any)
	for _, item := range items {
		resources, err := definedBy(item)
		if err != nil {
			return nil, err
		}
		all = append(all, resources...)
	}
	if doc.GetKind() != "CustomResourceDefinition" {
		return all, nil
	}
	var crd apiextensionsv1.CustomResourceDefinition
	if want := apiextensionsv1.SchemeGroupVersion.String(); doc.GetAPIVersion() != want {
		err = fmt.Errorf("its apiVersion is %q, and only %s is served", doc.GetAPIVersion(), want)
	} else if err = convert(fields, &crd); err == nil {
		all, err = versionsOf(&crd.Spec)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", doc.GetName(), err)
	}
	return all, nil
}

func versionsOf(crd *apiextensionsv1.CustomResourceDefinitionSpec) ([]*resource, error) {
	if crd.Group == "" || crd.Names.Kind == "" || crd.Names.Plural == "" {
		return nil, errors.New("spec.group, spec.names.kind and spec.names.plural are all required")
	}
	var versions []*resource
	var storage *resource
	for _, v := range crd.Versions {
		if !v.Served {
			continue
		}
		r := &resource{
			gvk:    schema.GroupVersionKind{Group: crd.Group, Version: v.Name, Kind: crd.Names.Kind},
			plural: crd.Names.Plural,
			traits: traits{clusterWide: crd.Scope == apiextensionsv1.ClusterScoped, generations: true, conditional: true},
		}
		var err error
		r.schema, err = newCustomSchema(v.Schema)
		if err != nil {
			return nil, fmt.Errorf("version %s: %w", v.Name, err)
		}
		for _, field := range v.SelectableFields {
			r.selectable = append(r.selectable, strings.TrimPrefix(field.JSONPath, "."))
		}
		if sub := v.Subresources; sub != nil {
			r.hasStatus, r.scale = sub.Status != nil, customScale(sub.Scale)
		}
		if v.Storage {
			storage = r
		}
		versions = append(versions, r)
	}
	for _, r := range versions {
		if len(versions) > 1 {
			r.storage = cmp.Or(storage, versions[0])
		}
	}
	manageTogether(versions)
	return versions, nil
}

// manageTogether lets an object's managers use different versions of its kind.
func manageTogether(versions []*resource) {
	types := sync.OnceValues(func() (managedfields.TypeConverter, error) { return customTypes(versions) })
	for _, r := range versions {
		r.manageFields(types)
	}
}

// undefined is the kinds of a scheme that are not built in, as if each had a CRD
// that allows any field.
func undefined(scheme *runtime.Scheme) []*resource {
	resources := listable(scheme, builtInScheme())
	for _, r := range resources {
		r.goType, r.schema = nil, anyFields()
		r.traits = traits{generations: true, conditional: true}
		r.clusterWide = strings.HasSuffix(r.gvk.Group, ".k8s.io") && slices.Contains(clusterWide, r.gvk.Kind)
	}
	manageTogether(resources)
	return resources
}
