package kubeyaml

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/internal/suggest"
	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/yamlfile"
)

// manifestDecoder fills a Kubernetes type from YAML. Unlike a detour through JSON,
// it knows the position of each fault and keeps values out of its messages.
type manifestDecoder struct {
	*manifestFile
	// served says that an API server wrote the object, so its fields are not typos.
	served bool
	// strict says that the text is a scenario's own, in which any unknown field is a mistake.
	strict  bool
	unknown []string
}

// decode fills into, a pointer, and returns the unknown fields that it passed over.
func (f *manifestFile) decode(n *yaml.Node, into any) []string {
	metadata := manifestField(n, "metadata")
	d := manifestDecoder{manifestFile: f, served: manifestText(metadata, "uid") != "" || manifestText(metadata, "resourceVersion") != ""}
	d.value(n, reflect.ValueOf(into).Elem(), "the object")
	return d.unknown
}

// Part is the codec of a struct that a scenario spells as a manifest would. Messages call it what.
func Part[V any](what string) codec.Codec[V] {
	return codec.Codec[V]{
		Schema: codec.Typed("object"),
		Read: func(r *codec.Reader, n *yaml.Node) (value V) {
			f := new(Reader).newFile(r.File, false)
			f.shown = r.File
			d := manifestDecoder{manifestFile: f, strict: true}
			d.value(n, reflect.ValueOf(&value).Elem(), what)
			r.Found = append(r.Found, f.found...)
			return value
		},
		Write: func(value V) string {
			text, _ := json.Marshal(value) // Kubernetes' types always encode
			return codec.FlowMap(codec.FlowFields(text))
		},
	}
}

// value decodes n, which messages call name.
func (d *manifestDecoder) value(n *yaml.Node, v reflect.Value, name string) {
	n = yamlfile.Unalias(n)
	if yamlfile.IsNull(n) {
		return
	}
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	switch v.Addr().Interface().(type) {
	case *[]metav1.ManagedFieldsEntry, *UnreadStatus:
		return
	case *resource.Quantity, *intstr.IntOrString, *metav1.Time:
		d.scalar(n, v, name)
		return
	}
	switch kind := v.Kind(); {
	case kind == reflect.Slice:
		d.list(n, v, name)
	case kind != reflect.Struct && kind != reflect.Map:
		d.scalar(n, v, name)
	case n.Kind != yaml.MappingNode:
		d.fail(n, "%s must be a mapping of keys to values", name)
	case kind == reflect.Map:
		d.mapping(n, v, name)
	default:
		d.structure(n, v, name)
	}
}

// list takes a single value for a list of one.
func (d *manifestDecoder) list(n *yaml.Node, v reflect.Value, name string) {
	items := n.Content
	if n.Kind != yaml.SequenceNode {
		items = []*yaml.Node{n}
	}
	if n.Kind == yaml.MappingNode && len(n.Content) == 0 {
		return
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		d.value(item, v.Index(i), "an entry of "+name)
	}
}

func (d *manifestDecoder) mapping(n *yaml.Node, v reflect.Value, name string) {
	d.checkKeys(n, false)
	v.Set(reflect.MakeMap(v.Type()))
	for key, value := range manifestEntries(n) {
		if key.Value == "annotations" && yamlfile.IsNull(value) {
			d.misplaced(key) // or what follows would pass for labels
		} else if k := reflect.ValueOf(key.Value).Convert(v.Type().Key()); !v.MapIndex(k).IsValid() {
			element := reflect.New(v.Type().Elem()).Elem()
			if element.Kind() != reflect.String {
				d.reveal(key)
			}
			d.value(value, element, "a value in "+name)
			v.SetMapIndex(k, element)
		}
	}
}

func (d *manifestDecoder) structure(n *yaml.Node, v reflect.Value, name string) {
	d.checkKeys(n, false)
	fields, done := jsonFieldsOf(v.Type()), map[string]bool{}
	for key, value := range manifestEntries(n) {
		index, known := fields[key.Value]
		switch before := len(d.found); {
		case done[key.Value]:
		case known:
			d.value(value, v.FieldByIndex(index), key.Value)
			if len(d.found) > before {
				d.reveal(key)
			}
		case name != "status":
			d.unknownField(key, value, v.Type())
		}
		done[key.Value] = true
	}
}

var (
	fieldSpelling = regexp.MustCompile(`^[a-z][A-Za-z0-9]{0,60}$`)
	// modelledFields change a simulation, so one in the wrong place is an error.
	modelledFields = strings.Fields(`replicas selector template strategy rollingUpdate maxSurge maxUnavailable
		minReadySeconds paused containers initContainers image resources requests limits cpu memory hostPort
		nodeSelector nodeName terminationGracePeriodSeconds readinessProbe initialDelaySeconds spec
		livenessProbe startupProbe lifecycle preStop periodSeconds failureThreshold tolerations affinity nodeAffinity podAffinity
		podAntiAffinity topologySpreadConstraints taints updateStrategy podManagementPolicy partition completions parallelism
		backoffLimit minAvailable`)
)

// unknownField is an error if it looks like a slip. Otherwise the field probably
// belongs to another release of Kubernetes, and is noted.
func (d *manifestDecoder) unknownField(key, value *yaml.Node, in reflect.Type) {
	if d.stored {
		return
	}
	if in == reflect.TypeFor[corev1.EnvVar]() {
		// A stray comma or line break turns a part of the value into a key.
		if !d.served {
			d.fail(key, "an entry of env has only name, value and valueFrom")
		}
		return
	}
	known := slices.Sorted(maps.Keys(jsonFieldsOf(in)))
	near, slipped := suggest.Slip(key.Value, known)
	switch {
	case d.strict:
		d.fail(key, "%v", phrase.Unknown("field", key.Value, known))
	case d.served && fieldSpelling.MatchString(key.Value):
		d.unknown = append(d.unknown, key.Value)
	case slipped && !yamlfile.IsNull(value):
		d.reveal(key)
		d.fail(key, "unknown field %s; did you mean %s?", phrase.Quote(key.Value), phrase.Quote(near))
	case slices.Contains(modelledFields, key.Value):
		d.misplaced(key)
	default: // not named, as it may be a part of a value that lost its indentation
		d.unknown = append(d.unknown, fmt.Sprintf("an unknown one at %s:%d", filepath.Base(d.shown.Name), key.Line))
	}
}

func (d *manifestDecoder) misplaced(key *yaml.Node) {
	d.fail(key, "%s does not belong here: check its indentation", phrase.Quote(key.Value))
}

func (d *manifestDecoder) scalar(n *yaml.Node, v reflect.Value, name string) {
	if n.Kind != yaml.ScalarNode {
		d.fail(n, "%s must be a single value", name)
		return
	}
	if v.Kind() == reflect.String {
		v.SetString(n.Value)
		return
	}
	wanted := setScalar(v, n)
	if wanted != "" {
		d.reveal(n)
		d.fail(n, "%s", UnlessTemplate(n.Value, name+" must be "+wanted+", not "+quoteWord(n.Value)))
	}
}

// quantitySpelling keeps out the long exponents on which ParseQuantity takes for ever.
var quantitySpelling = regexp.MustCompile(`^[-+]?[0-9.]{1,30}([A-Za-z]{1,2}|[eE][-+]?[0-9]{1,2})?$`)

// setScalar stores n in v, or says what it should have been.
func setScalar(v reflect.Value, n *yaml.Node) (wanted string) {
	text := strings.TrimSpace(n.Value)
	switch into := v.Addr().Interface().(type) {
	case *resource.Quantity:
		if !quantitySpelling.MatchString(text) || into.UnmarshalJSON([]byte(text)) != nil {
			return "a quantity such as 250m, 0.5 or 64Mi"
		}
	case *intstr.IntOrString:
		*into = intstr.FromString(text)
		if number, err := strconv.ParseInt(codec.Digits(text), 10, 32); err == nil {
			*into = intstr.FromInt32(int32(number))
		}
	case *metav1.Time: // only its presence matters
	case *bool:
		if (&yaml.Node{Kind: yaml.ScalarNode, Value: strings.ToLower(text)}).Decode(into) != nil {
			return "true or false"
		}
	default:
		var number float64
		if (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).Decode(&number) != nil ||
			!v.CanInt() || float64(int64(number)) != number || v.OverflowInt(int64(number)) {
			return "a whole number"
		}
		v.SetInt(int64(number))
	}
	return ""
}

var jsonFieldCache sync.Map // of reflect.Type to map[string][]int

// jsonFieldsOf maps a struct's JSON keys, inlined ones included, to field indices.
func jsonFieldsOf(t reflect.Type) map[string][]int {
	if cached, ok := jsonFieldCache.Load(t); ok {
		return cached.(map[string][]int)
	}
	fields := map[string][]int{}
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && field.Anonymous {
			for inner, index := range jsonFieldsOf(field.Type) { //maporder:ok fills a map
				fields[inner] = slices.Concat(field.Index, index)
			}
		} else if field.IsExported() {
			fields[cmp.Or(name, field.Name)] = field.Index
		}
	}
	jsonFieldCache.Store(t, fields)
	return fields
}
