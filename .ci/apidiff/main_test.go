package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

const declarations = `
type Kind int
const Pod Kind = 1
type Object struct { Kind Kind; Name string }
func (Object) String() string { return "" }
type Sealed interface { sealed() }
func (Object) sealed() {}
`

// module writes a module in which the package front has the given text, and the
// package user mentions its type.
func module(t *testing.T, front, internal string) string {
	t.Helper()
	folder := t.TempDir()
	err := os.CopyFS(folder, fstest.MapFS{
		"go.mod":                {Data: []byte("module example.com/m\ngo 1.26\n")},
		"front/front.go":        {Data: []byte("package front\n" + front)},
		"internal/back/back.go": {Data: []byte("package back\n" + internal)},
		"user/user.go":          {Data: []byte("package user\nimport \"example.com/m/front\"\nfunc Use(front.Object) {}\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestOnlyBreakingChangesAreReported(t *testing.T) {
	const aliases = `import "example.com/m/internal/back"
type Kind = back.Kind
type Object = back.Object
type Sealed = back.Sealed
const Pod = back.Pod
`
	released := module(t, declarations, "func Gone() {}")
	edited := func(from, to string) string { return strings.Replace(declarations, from, to, 1) }
	for _, test := range []struct{ name, front, internal, want string }{
		{"a name is added", declarations + "func New() {}", "", ""},
		{"a name is removed", edited("const Pod Kind = 1", ""), "", "./front.Pod: removed"},
		{"types move behind aliases", aliases, declarations, ""},
		{"a moved type loses a field", aliases, edited("; Name string", ""), "./front.Object.Name: removed"},
		{"a moved type loses a method", aliases, edited("String()", "Text()"), "Object.String: removed"},
		{"a moved type leaves its interface", aliases, edited("func (Object) sealed() {}", ""), "no longer implements"},
		{"a moved constant changes", aliases, edited("= 1", "= 2"), "./front.Pod: value changed from 1 to 2"},
	} {
		t.Run(test.name, func(t *testing.T) {
			broken, err := incompatible(released, module(t, test.front, test.internal))
			got := strings.Join(broken, "\n")
			if err != nil || !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
				t.Errorf("got %q, %v; want %q", got, err, test.want)
			}
		})
	}
}
