# Every rule goes through cmd/build, which adds the runtime overlay: see docs/real-engine.md.
GO ?= go
GOLANGCI_LINT ?= golangci-lint
# K8S is a checkout of Kubernetes to use in place of the release in go.mod.
K8S ?=
# COVER=1 builds with Go's coverage counters, which then guide a search.
COVER ?=
COVERED = -cover -covermode=set -coverpkg=k8s.io/kubernetes/pkg/kubelet/...,k8s.io/kubernetes/pkg/controller/...
OUT ?= ../../bin/simrun-real
PKG ?= ./...
ARGS ?=

OVERLAID = $(GO) run ./cmd/build -k8s "$(K8S)"

.PHONY: build test vet lint open-gate mutants

build:
	@echo "Building simrun-real. The first time, this compiles Kubernetes and takes some minutes."
	$(OVERLAID) go build -o "$(OUT)" $(if $(COVER),$(COVERED)) $(ARGS) ./cmd/simrun-real

# go test's own vet would analyse all of Kubernetes first.
test:
	$(OVERLAID) go test -vet=off $(PKG) $(ARGS)
	$(if $(filter ./...,$(PKG)),$(GO) -C fsnotify test $(ARGS))

vet:
	$(OVERLAID) go vet $(ARGS) $(PKG)

# In the bubble, time and randomness are the run's own, so forbidigo's bans do not apply.
lint:
	$(OVERLAID) $(GOLANGCI_LINT) run --disable forbidigo $(ARGS) $(PKG)

# Shows that the check can fail: with the kubelet's readiness gate forced open in a copy of
# Kubernetes, restart-race must report its premature kill. Only pkg/kubelet is compiled again.
GATE = kubeDeps.PodConfig.SourcesReadyFn(logger)
OPEN = func(sets.Set[string]) bool { return true }
open-gate:
	@set -eu; dir=$$(mktemp -d); trap 'chmod -R u+w "$$dir"; rm -rf "$$dir"' EXIT; \
	$(GO) mod download k8s.io/kubernetes; \
	cp -R "$$($(GO) list -m -f '{{.Dir}}' k8s.io/kubernetes)" "$$dir/kubernetes"; \
	file="$$dir/kubernetes/pkg/kubelet/kubelet.go"; chmod u+w "$$file" "$${file%/*}"; \
	grep -qF '$(GATE)' "$$file" || { echo "The gate is no longer where this target patches it."; exit 1; }; \
	sed -i 's/$(GATE)/$(OPEN)/' "$$file"; \
	$(MAKE) build K8S="$$dir/kubernetes" OUT="$$dir/simrun-real"; \
	$(GO) -C ../.. build -o "$$dir/simrun" ./cmd/simrun; \
	status=0; SIMRUN_REAL="$$dir/simrun-real" "$$dir/simrun" ../../scenarios/restart-race.yaml \
		--engine real --era latest --runs 1 > "$$dir/output" || status=$$?; \
	cat "$$dir/output"; \
	test $$status = 1 && grep -q no-premature-kill "$$dir/output" && grep -q HandlePodCleanups "$$dir/output" || \
		{ echo "FAIL: restart-race did not report the premature kill."; exit 1; }; \
	echo "ok: with its gate forced open, the kubelet is caught."

# The mutation benchmark: see docs/performance.md. BENCH picks some of it.
BENCH ?= .
mutants:
	@set -eu; dir=$$(mktemp -d); trap 'chmod -R u+w "$$dir"; rm -rf "$$dir"' EXIT; \
	$(GO) mod download k8s.io/kubernetes; \
	cp -R "$$($(GO) list -m -f '{{.Dir}}' k8s.io/kubernetes)" "$$dir/kubernetes"; chmod -R u+w "$$dir"; \
	$(OVERLAID) go run ./cmd/plant "$$dir/kubernetes"; \
	$(MAKE) build COVER=1 K8S="$$dir/kubernetes" OUT="$$dir/simrun-real"; \
	$(MAKE) test PKG=./internal/mutant ARGS="-v -timeout 0 -benchtime 1x -bench '$(BENCH)' -planted $$dir/simrun-real"
