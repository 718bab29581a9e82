package kubeyaml

import (
	"fmt"
	"slices"
	"testing"

	"example.com/simrun/scenarios/internal/yamlfile"
)

// FuzzLongLists reads a List item by item, as if it were long. No item may be placed
// outside the file.
func FuzzLongLists(f *testing.F) {
	f.Add([]byte("items:\n- a: &x 1\n# c\n- *x\nkind: PodList\n"))
	f.Add([]byte("kind: List\nitems:\n- apiVersion: v1\n  kind: Node\n- {apiVersion: v1, kind: Pod}\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, place := range itemPlaces(data) {
			if place.Line < 1 || place.Line > len(data) {
				t.Errorf("an item is on line %d", place.Line)
			}
		}
	})
}

func itemPlaces(data []byte) (places []Place) {
	reader := Reader{Notes: new(Notes), Visit: func(o *Object) { places = append(places, o.Place) }}
	_, items := cutListItems(manifestPiece{text: data})
	file := reader.newFile(&yamlfile.File{Name: "in", Text: data}, false)
	file.readItems(items, Type{})
	file.close()
	return places
}

func TestItemsThatAreReadAloneKeepTheirLines(t *testing.T) {
	var got []string
	for _, place := range itemPlaces([]byte("kind: List\nitems:\n- apiVersion: v1\n  kind: Node\n\n- {apiVersion: v1, kind: Pod}\n")) {
		got = append(got, fmt.Sprint(place))
	}
	if want := []string{"in:3", "in:6"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
