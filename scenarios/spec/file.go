package spec

import (
	"example.com/simrun/scenarios/internal/format"
	"example.com/simrun/scenarios/internal/sniff"
)

// Option changes what [Load] and [Parse] accept.
type Option func(*options)

// KeepManifests keeps each object's [Manifest], and yields an [Other] for a kind
// with no model, which steps may then name.
func KeepManifests() Option { return func(o *options) { o.given.Keep = true } }

// ForRealEngine is [KeepManifests] for a run of Kubernetes' own code. What a dump's
// controllers made is folded into its owner, whatever the kind, and custom resources are
// skipped. Secrets' data, environment values and most annotations are replaced by
// stand-ins, so that the scenario can be saved and shown.
func ForRealEngine() Option { return func(o *options) { o.given.Keep, o.given.Real = true, true } }

// FullNotes makes a scenario's Notes list everything that was skipped in its manifests, with
// the names of the objects. Otherwise long lists are cut short.
func FullNotes() Option { return func(o *options) { o.given.FullNotes = true } }

// WithProcesses adds users' processes, such as "operator/foo", as fault targets.
// Each has the worker NAME/workers, and the feed NAME/RESOURCE for any resource.
// Steps may then name objects that nothing declares, as a process may create them.
func WithProcesses(names ...string) Option {
	return func(o *options) { o.given.Processes = append(o.given.Processes, names...) }
}

type options struct{ given format.Options }

func gather(list []Option) format.Options {
	var o options
	for _, option := range list {
		option(&o)
	}
	return o.given
}

// Load reads a scenario file. A file or a folder of Kubernetes manifests gives a
// scenario with those objects and no steps. The error lists all of the problems.
func Load(path string, options ...Option) (*Scenario, error) {
	return format.Load(path, gather(options))
}

// Parse is [Load] for a file's content. The name appears in errors, gives the
// scenario's default name, and is what relative paths start from.
func Parse(name string, data []byte, options ...Option) (*Scenario, error) {
	return format.Parse(name, data, gather(options))
}

// IsScenario reports whether data says that it is a scenario, valid or not, rather
// than being Kubernetes manifests or some other file.
func IsScenario(data []byte) bool { return sniff.IsScenario(data) }

// Marshal writes a scenario as a tidy file that needs no other. Parsing it gives an
// equal scenario, apart from File, Inputs, DefaultNodes, MainContainers, Notes, each step's Line and each
// [Apply]'s Path.
//
// Defaults are left out, but for the duration and the nodes. An object is written in
// simrun's own form unless it has a [Manifest], which then stands for it.
func Marshal(s *Scenario) []byte { return format.Marshal(s, "", nil) }

// MarshalCommented is [Marshal] with a comment at the top of the file, and one above
// each step that has an entry in stepComments. Comments may hold any text.
func MarshalCommented(s *Scenario, header string, stepComments []string) []byte {
	return format.Marshal(s, header, stepComments)
}

// Schema is a JSON Schema of the file format, for editors. It knows each field and
// its type, in the usual letter case; only [Parse] checks names.
func Schema() []byte { return format.Schema() }
