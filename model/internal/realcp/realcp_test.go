package realcp

import (
	"strings"
	"testing"
)

func TestMissingBinarySaysHowToGetIt(t *testing.T) {
	for _, variable := range []string{binVariable, "PATH"} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(binVariable, "")
			t.Setenv(variable, t.TempDir())
			_, err := find("etcd")
			if err == nil || !strings.Contains(err.Error(), install) || !strings.Contains(err.Error(), "no etcd") {
				t.Errorf("got %v, want the program's name and the command that installs it", err)
			}
		})
	}
}
