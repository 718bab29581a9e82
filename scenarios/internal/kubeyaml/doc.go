// Package kubeyaml finds and decodes the Kubernetes objects in YAML and JSON files, folders and
// dumps, one at a time. It places each problem by line and column, and keeps out of its
// messages whatever may be a secret. It knows nothing of scenarios.
package kubeyaml
