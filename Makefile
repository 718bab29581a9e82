GO ?= go
LINT_VERSION := v2.12.2
# An installed golangci-lint is used if there is one; otherwise Go builds it.
GOLANGCI_LINT ?= $(or $(shell command -v golangci-lint),$(GO) run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION))
FUZZTIME ?= 30s
# The commit whose API every later one must keep.
RELEASE := f502e4d
CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/simrun-ci
RELEASE_TREE := $(CACHE)/release-$(RELEASE)
# The linter caches findings with their absolute paths, which defeat exclusions in another checkout.
export GOLANGCI_LINT_CACHE ?= $(CACHE)/lint$(CURDIR)

.PHONY: build real test test-real test-versions test-overlay race lint lint-real apidiff bench bench-real fuzz conformance

build:
	$(GO) build -o bin/simrun ./cmd/simrun

# K8S is a checkout of Kubernetes to build against, in place of the pinned release. COVER=1 adds coverage counters.
real:
	$(MAKE) -C model/real build K8S=$(abspath $(K8S))

test:
	$(GO) test -timeout 20m ./...

test-real:
	$(MAKE) -C model/real test ARGS="-timeout 20m"

# A project on each of these releases of controller-runtime adds simrun, and runs its tests.
VERSIONS ?= v0.22.0 own
test-versions:
	@set -eu; for version in $(VERSIONS); do $(MAKE) --no-print-directory test-version-$$version; done

# With simrun's own versions, everything is compiled already. The others are compiled in haste.
test-version-own: START = cp "$(CURDIR)"/go.* .; $(GO) mod edit -module example.com/operator
test-version-v%: START = printf 'module example.com/operator\ngo 1.24.0\nrequire sigs.k8s.io/controller-runtime $*\n' > go.mod
test-version-v%: HASTE = -gcflags='all=-N -l -dwarf=false' -gcflags=std=
test-version-%:
	@set -eu; dir=$$(mktemp -d); trap 'rm -rf "$$dir"' EXIT; cd "$$dir"; \
	from="$(CURDIR)/cmd/simrun-pin/testdata/operator"; cp "$$from/operator.go" .; \
	$(START); $(GO) mod tidy; cp "$$from"/* .; \
	$(GO) -C "$(CURDIR)" run ./cmd/simrun-pin "$$dir"; \
	$(GO) test -vet=off -ldflags='-s -w' $(HASTE) .

# An operator's test, through simrun-go. These are the flags of model/real/cmd/build, so
# after make real most of it is compiled already.
test-overlay:
	$(GO) build -o bin/simrun-go ./cmd/simrun-go
	CGO_ENABLED=0 bin/simrun-go test -trimpath -gcflags=all=-dwarf=false -ldflags=-w -vet=off ./cmd/simrun-go/testdata/exact

# The packages that run real goroutines on Go's own runtime.
race:
	$(GO) test -race -short -timeout 20m ./model/operator/... ./model/internal/host/... ./model/internal/child

lint:
	$(GO) vet -tags conformance ./...
	$(GOLANGCI_LINT) run ./...
	for module in .ci/apidiff model/real/fsnotify; do \
		(cd $$module && $(GO) vet ./... && $(GOLANGCI_LINT) run ./...) || exit; done

lint-real:
	$(MAKE) -C model/real vet ARGS="-tags conformance"
	$(MAKE) -C model/real lint GOLANGCI_LINT="$(GOLANGCI_LINT)"

apidiff: | $(RELEASE_TREE)
	$(GO) -C .ci/apidiff test .
	$(GO) -C .ci/apidiff run . "$(RELEASE_TREE)" "$(CURDIR)"

# It stays in one place, so that Go's build cache keeps its compiled API.
$(RELEASE_TREE):
	mkdir -p "$@.part"
	git archive -o "$@.tar" $(RELEASE)
	tar -xf "$@.tar" -C "$@.part"
	rm "$@.tar"
	mv "$@.part" "$@"

# One package at a time, so that they do not disturb each other. The comparisons
# with a real control plane run if its binaries are there.
bench: real
	$(GO) test -p 1 -run '^$$' -bench . -benchtime 3s -timeout 2h ./...
	$(MAKE) -C model/real test PKG=./cmd/simrun-real ARGS="-run NONE -bench . -benchtime 5s"
	@if [ -n "$$SIMRUN_KUBE_BIN" ] || command -v kube-apiserver >/dev/null; then $(MAKE) bench-real; \
	else echo "Skipped the comparisons with a real control plane; see docs/testing.md."; fi

bench-real: real
	SIMRUN_REAL=$(CURDIR)/bin/simrun-real $(GO) test -p 1 -tags conformance -run '^$$' -bench 'RealControlPlane|Envtest' -timeout 1h ./model/...

fuzz:
	$(GO) test -run '^$$' -fuzz '^FuzzParse$$' -fuzztime $(FUZZTIME) -fuzzminimizetime 50x ./scenarios/internal/format
	$(GO) test -run '^$$' -fuzz '^FuzzManifests$$' -fuzztime $(FUZZTIME) -fuzzminimizetime 1x ./scenarios/internal/manifest
	$(GO) test -run '^$$' -fuzz '^FuzzLongLists$$' -fuzztime $(FUZZTIME) ./scenarios/internal/kubeyaml
	$(GO) test -run '^$$' -fuzz '^FuzzScan$$' -fuzztime $(FUZZTIME) ./cmd/simrun/internal/shard
	$(GO) test -run '^$$' -fuzz '^FuzzFind$$' -fuzztime $(FUZZTIME) ./cmd/simrun/internal/vary
	$(GO) test -run '^$$' -fuzz '^FuzzRequest$$' -fuzztime $(FUZZTIME) -fuzzminimizetime 1x ./model/internal/apiserver/rest

conformance:
	$(GO) test -p 1 -count 1 -tags conformance -run Conformance -timeout 1h -v ./model/...
	$(MAKE) -C model/real test PKG=./internal/apiserver ARGS="-count 1 -tags conformance -run Conformance -timeout 1h -v"
