# The image that `simrun job` runs: the one static binary, and nothing else.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY . .
ARG TARGETOS TARGETARCH
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags=-s -o /simrun ./cmd/simrun

FROM scratch
COPY --from=build /simrun /simrun
USER 65532:65532
ENTRYPOINT ["/simrun"]
