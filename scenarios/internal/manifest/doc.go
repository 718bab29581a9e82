// Package manifest turns Kubernetes manifests into a scenario's objects. It keeps what the
// models know of each, and folds the ReplicaSets and pods of a dump into their owners.
package manifest
