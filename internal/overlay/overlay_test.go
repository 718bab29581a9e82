package overlay

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	for goVersion, known := range map[string]bool{
		"go1.26.0": true, "go1.26.8": true,
		"go1.25.9": false, "go1.26rc1": false, "go1.27.0": false, "devel go1.27-abcdef": false, "": false,
	} {
		err := check(goVersion)
		if (err == nil) != known {
			t.Errorf("%q: %v", goVersion, err)
		}
	}
}

func TestAnAnchorMustOccurOnce(t *testing.T) {
	src := t.TempDir()
	err := os.WriteFile(filepath.Join(src, "a.go"), []byte("one two two"), 0o644)
	if err != nil {
		t.Fatal(err)
	}
	files, err := generate(src, []patch{replace("a.go", "one", "1")})
	if err != nil || files["a.go"] != "1 two two" {
		t.Errorf("got %q, %v", files["a.go"], err)
	}
	for anchor, want := range map[string]string{"two": "2 times", "three": "0 times"} {
		_, err = generate(src, []patch{replace("a.go", anchor, "")})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", anchor, err, want)
		}
	}
}
