package resttest

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// normaliser replaces what a server makes up by the order in which it first
// appeared. So a needless new version, or a reused UID, is still a difference.
type normaliser struct {
	ordinals map[string]map[string]int
}

func newNormaliser() *normaliser {
	return &normaliser{ordinals: map[string]map[string]int{}}
}

func (n *normaliser) ordinal(class string, value any) string {
	if n.ordinals[class] == nil {
		n.ordinals[class] = map[string]int{}
	}
	known, text := n.ordinals[class], fmt.Sprint(value)
	if known[text] == 0 {
		known[text] = len(known) + 1
	}
	return fmt.Sprintf("%s #%03d", class, known[text])
}

func (n *normaliser) reply(e exchange) map[string]any {
	doc := Parse(e.reply)
	switch {
	case e.code >= http.StatusBadRequest:
		return map[string]any{"code": e.code, "reason": doc.Object["reason"], "name": n.failedName(e, doc), "retry after": e.retryAfter}
	case e.verb == "watch":
		return map[string]any{"code": e.code, "events": n.events(doc.Object["events"].([]any))}
	case strings.HasSuffix(doc.GetKind(), "List"):
		return map[string]any{"code": e.code, "kind": doc.GetKind(), "items": n.items(doc)}
	case e.query.Has("dryRun") && e.code == http.StatusCreated:
		// Nothing was stored, so what was made up must not use up an ordinal.
		return map[string]any{"code": e.code, "object": newNormaliser().object(doc.Object)}
	}
	return map[string]any{"code": e.code, "object": n.object(doc.Object)}
}

// failedName is the object that a NotFound or an AlreadyExists names.
func (n *normaliser) failedName(e exchange, status *document) any {
	if status.Object["reason"] == "AlreadyExists" || (e.code == http.StatusNotFound && strings.Count(e.verb, " status") == 0 && e.verb != "scale") {
		return status.Object["message"]
	}
	return nil
}

// items keeps the order of a list, but for generated names, which come last.
func (n *normaliser) items(list *document) (named []any) {
	generated := map[string]any{}
	items, _ := list.Object["items"].([]any)
	for _, item := range items {
		// The real server leaves these out of built-in items; clients ignore them.
		fields := item.(map[string]any)
		delete(fields, "kind")
		delete(fields, "apiVersion")
		if doc := (&document{Object: n.object(fields)}); doc.GetGenerateName() != "" {
			generated[doc.GetName()] = doc.Object
		} else {
			named = append(named, doc.Object)
		}
	}
	return append(named, generated)
}

// events groups a stream by object, since generated names decide the order in
// which a collection is deleted.
func (n *normaliser) events(stream []any) map[string][]any {
	byName := map[string][]any{}
	for _, item := range stream {
		event := item.(map[string]any)
		fields, _ := event["object"].(map[string]any)
		doc := &document{Object: fields}
		n.object(fields)
		byName[doc.GetName()] = append(byName[doc.GetName()], event)
	}
	return byName
}

func (n *normaliser) object(fields map[string]any) map[string]any {
	doc := &document{Object: fields}
	if details, ok := fields["details"].(map[string]any); ok {
		details["uid"] = n.ordinal("uid", details["uid"])
	}
	meta, _ := fields["metadata"].(map[string]any)
	if meta["uid"] == nil {
		return fields
	}
	n.managers(meta)
	uid := n.ordinal("uid", meta["uid"])
	mask(fields, meta["uid"], uid)
	if version, ok := meta["resourceVersion"]; ok {
		meta["resourceVersion"] = n.ordinal("version of "+uid, version)
	}
	if prefix := doc.GetGenerateName(); prefix != "" && strings.HasPrefix(doc.GetName(), prefix) {
		mask(fields, doc.GetName(), fmt.Sprint(prefix, len(doc.GetName()), " ", uid))
	}
	return fields
}

// managers indexes managed fields by who and how, in place of their times.
func (n *normaliser) managers(meta map[string]any) {
	entries, ok := meta["managedFields"].([]any)
	if !ok {
		return
	}
	owners := map[string]any{}
	for _, item := range entries {
		entry := item.(map[string]any)
		owners[fmt.Sprint(entry["manager"], " ", entry["operation"], " ", entry["apiVersion"], " ", entry["subresource"])] = entry["fieldsV1"]
	}
	meta["managedFields"] = owners
}

// madeUp lists the fields whose values each server chooses for itself.
var madeUp = []string{"creationTimestamp", "deletionTimestamp", "lastTransitionTime", "nodePort", "clusterIP", "clusterIPs"}

// mask hides the values, but not the presence, of times and addresses. It puts an
// ordinal wherever an object holds its own UID or generated name, as a Job does
// in its labels.
func mask(value, own any, ordinal string) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			mask(item, own, ordinal)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			text, isText := v[name].(string)
			switch pods, _ := v[name].(map[string]any); {
			case isText && text == own:
				v[name] = ordinal
			case name == "disruptedPods":
				v[name] = slices.Sorted(maps.Keys(pods))
			case slices.Contains(madeUp, name) && v[name] != nil && !strings.Contains(fmt.Sprint(v[name]), "None"):
				v[name] = "set"
			}
			mask(v[name], own, ordinal)
		}
	}
}
