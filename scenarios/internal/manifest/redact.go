package manifest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// redactor replaces what may be secret in manifests. Equal values get equal stand-ins,
// so a changed one still starts a rollout, and a stand-in tells nothing of its value.
type redactor struct {
	standIns map[string]string
	taken    map[string]bool
}

// secretStandIn is a Secret's every value. Some types of Secret must hold JSON.
const secretStandIn, secretStandInBase64 = "{}", "e30="

const standInPrefix = "redacted-"

var standInSpelling = regexp.MustCompile(`^` + standInPrefix + `[0-9]+$`)

// obeyedAnnotations starts the keys of the annotations that Kubernetes' own components act on.
var obeyedAnnotations = []string{
	foldedAnnotation, "batch.kubernetes.io/", "container.apparmor.security.beta.kubernetes.io/", "container.seccomp.security.alpha.kubernetes.io/",
	"controller.kubernetes.io/", "deployment.kubernetes.io/", "deprecated.daemonset.template.generation", "kubernetes.io/config.",
	"kubernetes.io/egress-bandwidth", "kubernetes.io/ingress-bandwidth", "pv.kubernetes.io/", "scheduler.alpha.kubernetes.io/",
	"seccomp.security.alpha.kubernetes.io/", "service.kubernetes.io/", "storageclass.kubernetes.io/", "volume.beta.kubernetes.io/", "volume.kubernetes.io/",
}

// redact changes a decoded object in place. Doing so twice changes nothing more.
func (r *redactor) redact(object map[string]any) {
	if object["kind"] == "Secret" {
		fill(object["data"], secretStandInBase64)
		fill(object["stringData"], secretStandIn)
	}
	r.walk(object)
}

func fill(mapping any, standIn string) {
	values, _ := mapping.(map[string]any)
	for key := range values { //maporder:ok each gets the same value
		values[key] = standIn
	}
}

func (r *redactor) walk(value any) {
	items, _ := value.([]any)
	for _, item := range items {
		r.walk(item)
	}
	fields, _ := value.(map[string]any)
	variables, _ := fields["env"].([]any)
	for _, variable := range variables {
		variable, _ := variable.(map[string]any)
		r.replace(variable, "value")
	}
	annotations, _ := fields["annotations"].(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if !slices.ContainsFunc(obeyedAnnotations, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) {
			r.replace(annotations, key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		r.walk(fields[key])
	}
}

func (r *redactor) replace(fields map[string]any, key string) {
	if fields[key] == nil || fields[key] == "" {
		return
	}
	if r.standIns == nil {
		r.standIns, r.taken = map[string]string{}, map[string]bool{}
	}
	text := fmt.Sprint(fields[key])
	if r.standIns[text] == "" {
		standIn := text
		for n := len(r.taken) + 1; r.taken[standIn] || !standInSpelling.MatchString(standIn); n++ {
			standIn = standInPrefix + strconv.Itoa(n)
		}
		r.standIns[text], r.taken[standIn] = standIn, true
	}
	fields[key] = r.standIns[text]
}
