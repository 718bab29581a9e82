# Every rule goes through cmd/build, which adds the runtime overlay: see docs/real-engine.md.
GO ?= go
GOLANGCI_LINT ?= golangci-lint
# K8S is a checkout of Kubernetes to use in place of the release in go.mod.
K8S ?=
OUT ?= ../../bin/simrun-real
PKG ?= ./...
ARGS ?=

OVERLAID = $(GO) run ./cmd/build -k8s "$(K8S)"

.PHONY: build test vet lint

build:
	@echo "Building simrun-real. The first time, this compiles Kubernetes and takes some minutes."
	$(OVERLAID) go build -o "$(OUT)" $(ARGS) ./cmd/simrun-real

# go test's own vet would analyse all of Kubernetes first.
test:
	$(OVERLAID) go test -vet=off $(PKG) $(ARGS)
	$(if $(filter ./...,$(PKG)),$(GO) -C fsnotify test $(ARGS))

vet:
	$(OVERLAID) go vet $(ARGS) $(PKG)

# In the bubble, time and randomness are the run's own, so forbidigo's bans do not apply.
lint:
	$(OVERLAID) $(GOLANGCI_LINT) run --disable forbidigo $(ARGS) $(PKG)
