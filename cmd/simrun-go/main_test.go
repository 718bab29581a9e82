package main

import (
	"strings"
	"testing"
)

func TestRefusals(t *testing.T) {
	for args, want := range map[string]string{
		"":                       "usage:",
		"build ./...":            "builds only tests",
		"test -race .":           "-race orders",
		"test --overlay=my.json": "-overlay would",
	} {
		err := run(strings.Fields(args))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
}
