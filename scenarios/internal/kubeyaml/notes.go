package kubeyaml

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/simrun/scenarios/internal/phrase"
)

// One list has so many kinds, fields or files, or so many objects. The rest are counted.
const maxNoteItems, maxNamedObjects = 8, 50

// Assumption is a note on where the simulated cluster may differ from the real one.
type Assumption string

// AssumedUnbuilt is noted for a folder that holds a kustomization.
const AssumedUnbuilt Assumption = "Kustomizations were not built: for their patches and images, read the output of kubectl kustomize."

// Notes gathers what reads modelled, skipped and assumed. Objects are counted by a
// label for their kind, and those with the same id count once. The zero value is empty.
type Notes struct {
	// Full makes the notes list everything, and name the objects that each skip is about.
	Full bool

	modelled, folded, kinds idsByLabel
	fields, needReal        idsByLabel
	files, unplayed         map[string]bool
	pardoned                map[string]bool
	// read holds the paths of the files that were opened, and of the patches beside them.
	read         map[string]bool
	assumptions  []Assumption
	gone, strays int
	used         bool
}

// idsByLabel groups objects by what the notes call their kind.
type idsByLabel map[string]map[string]bool

func (r *idsByLabel) add(label, id string) {
	if *r == nil {
		*r = idsByLabel{}
	}
	(*r)[label] = withKey((*r)[label], id)
}

func withKey[K comparable](set map[K]bool, key K) map[K]bool {
	if set == nil {
		set = map[K]bool{}
	}
	set[key] = true
	return set
}

func (t *Notes) skipFile(path string) { t.files = withKey(t.files, path) }

func (t *Notes) pardon(what string) { t.pardoned = withKey(t.pardoned, what) }

// SkipKind notes an object of a kind with no model.
func (t *Notes) SkipKind(label, id string) { t.kinds.add(label, id) }

// NeedReal names something that could change an answer, and that only the real engine plays:
// a feature of the object with an id, or a whole object if that is empty.
func (t *Notes) NeedReal(what, id string) { t.needReal.add(what, id) }

// Files lists the paths that were read, in order.
func (t *Notes) Files() []string { return slices.Sorted(maps.Keys(t.read)) }

// Unplayed names an object that could change an answer, and on which nothing acts on either engine.
func (t *Notes) Unplayed(what string) { t.unplayed = withKey(t.unplayed, what) }

// SkipGone notes an object that has finished or is terminating.
func (t *Notes) SkipGone() { t.gone++ }

// Fold notes an object that became a part of its owner.
func (t *Notes) Fold(label, id string) { t.folded.add(label, id) }

// Assume notes an assumption, once.
func (t *Notes) Assume(a Assumption) {
	if !slices.Contains(t.assumptions, a) {
		t.assumptions = append(t.assumptions, a)
	}
}

// NoteModelled notes an object that is simulated, and its fields that are not.
func (t *Notes) NoteModelled(label, id string, skipped []string) {
	t.modelled.add(label, id)
	for _, field := range skipped {
		t.fields.add(field, id)
	}
}

// Sentences says what every read so far modelled, skipped and assumed. With realEngine, the
// words are those for the real engine, which has no need of models.
func (t *Notes) Sentences(realEngine bool) []string {
	taken, unknown := "Modelled", "with no model"
	if realEngine {
		taken, unknown = "Read", "that are not built into Kubernetes"
	}
	var notes []string
	sayUpTo := func(most int, format, noun string, items []string) {
		if t.Full {
			most = len(items)
		}
		if len(items) > 0 {
			notes = append(notes, phrase.Printable(fmt.Sprintf(format, briefList(items, most, noun))))
		}
	}
	say := func(format, noun string, items []string) { sayUpTo(maxNoteItems, format, noun, items) }
	say(taken+" %s.", "kinds", t.modelled.counts())
	if len(t.modelled) == 0 && t.used {
		notes = append(notes, taken+" nothing from the manifests.")
	}
	say("Folded %s into their owners.", "kinds", t.folded.counts())
	say("Skipped kinds "+unknown+": %s.", "kinds", t.kinds.counts())
	sayUpTo(maxNamedObjects, "Skipped what is not valid: %s.", "things", slices.Sorted(maps.Keys(t.pardoned)))
	say("Skipped fields: %s.", "fields", t.fields.labels())
	sayUpTo(maxNamedObjects, "The answer may depend on what only --engine real plays: %s.", "things", t.needReal.labels())
	sayUpTo(maxNamedObjects, "The answer may depend on what neither engine plays: %s.", "objects", slices.Sorted(maps.Keys(t.unplayed)))
	say("Skipped files that hold no whole object: %s.", "files", t.fileNames())
	say("Skipped %s.", "things", slices.Concat(
		countOf(t.gone, "finished or terminating object"),
		countOf(t.strays, "other YAML document")))
	for _, a := range t.assumptions {
		notes = append(notes, string(a))
	}
	if t.Full {
		notes = slices.Concat(notes, t.kinds.members("Skipped %s: %s."), t.fields.members("Skipped %s in %s."), t.needReal.members("Only --engine real plays %s in %s."))
	}
	return notes
}

func (r idsByLabel) labels() []string { return slices.Sorted(maps.Keys(r)) }

// members gives a sentence for each label that has ids. format takes the label, then all of those.
func (r idsByLabel) members(format string) (sentences []string) {
	for _, label := range r.labels() {
		ids := slices.DeleteFunc(slices.Sorted(maps.Keys(r[label])), func(id string) bool { return id == "" })
		if len(ids) > 0 {
			sentences = append(sentences, phrase.Printable(fmt.Sprintf(format, label, briefList(ids, len(ids), ""))))
		}
	}
	return sentences
}

// counts lists each kind with its number, the commonest first.
func (r idsByLabel) counts() []string {
	var items []string
	for _, label := range slices.SortedFunc(maps.Keys(r), func(a, b string) int {
		return cmp.Or(len(r[b])-len(r[a]), strings.Compare(a, b))
	}) {
		items = append(items, countOf(len(r[label]), label)...)
	}
	return items
}

// fileNames leaves out folders, so that notes do not depend on where a scenario is.
func (t *Notes) fileNames() []string {
	var names []string
	for path := range t.files { //maporder:ok sorted below
		names = append(names, filepath.Base(path))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// countOf is a number and a noun, or nothing for zero.
func countOf(n int, noun string) []string {
	switch {
	case n == 0:
		return nil
	case n == 1 || strings.HasSuffix(noun, "ts"):
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	case strings.HasSuffix(noun, "y") && !strings.HasSuffix(noun, "ay") && !strings.HasSuffix(noun, "ey"):
		noun = noun[:len(noun)-1] + "ies"
	default:
		noun += "s"
	}
	return []string{fmt.Sprint(n, " ", noun)}
}

func briefList(items []string, most int, noun string) string {
	if len(items) > most+1 {
		items = append(items[:most:most], fmt.Sprint(len(items)-most, " other ", noun))
	}
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
