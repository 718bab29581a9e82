package format

import (
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/spec"
	"example.com/simrun/scenarios/internal/yamlfile"
)

// imageTimes maps each setting that an image can override to its key there.
var imageTimes = map[string]string{"podStart": "start", "podReady": "ready", "podStop": "stop"}

var exitFields = codec.Table[spec.Image]{
	codec.Bind("exits", "How long a container runs before it exits by itself",
		codec.Optional(codec.Scalar("a duration", codec.TimingSchema, spec.ParseTiming, spec.Timing.String)), func(i *spec.Image) **spec.Timing { return &i.Exits }),
	codec.Bind("exitCode", "The code with which it then exits", codec.Whole(0, 255), func(i *spec.Image) *int { return &i.ExitCode }),
}

// imageTime reads the override of one setting.
func imageTime(key string) codec.Field[spec.Image] {
	setting, _ := spec.FindSetting(key)
	value := codec.Scalar("a value for "+imageTimes[key], settingSchema(setting),
		func(text string) (spec.Override, error) { return spec.ParseOverride(key, text) }, spec.Override.Value)
	return codec.Field[spec.Image]{Name: imageTimes[key], Help: setting.Meaning, Schema: value.Schema,
		Read: func(r *codec.Reader, n *yaml.Node, image *spec.Image) {
			image.Overrides = append(image.Overrides, value.Read(r, n))
		}}
}

var imageValue = slices.Concat(lists.Map(slices.Sorted(maps.Keys(imageTimes)), imageTime), exitFields).Codec("an image", spec.Image{})

var imagesValue = codec.Codec[[]spec.Image]{Schema: codec.MappingOf(codec.AnyOf(imageValue.Schema, codec.Typed("null"))), Read: func(r *codec.Reader, n *yaml.Node) []spec.Image {
	return lists.Map(r.Dictionary(n, "images such as {v2: {ready: never}}"), func(e codec.Entry) (image spec.Image) {
		if !yamlfile.IsNull(e.Value) {
			image = imageValue.Read(r, e.Value)
		}
		image.Name = codec.Image.Read(r, e.Key)
		return image
	})
}}

// writeImage keeps the overrides in their order.
func writeImage(image spec.Image) string {
	times := lists.Map(inForce(image.Overrides), func(o spec.Override) string { return imageTimes[o.Key()] + ": " + o.Value() })
	return codec.FlowMap(append(times, exitFields.Write(&image, &spec.Image{})...))
}
