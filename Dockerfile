# The images that `simrun job` runs, which hold static binaries and nothing else. The
# default one has simrun, and `--target real` has simrun-real beside it.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY . .
ARG TARGETOS TARGETARCH
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags=-s -o /simrun ./cmd/simrun

FROM build AS build-real
ARG TARGETOS TARGETARCH
WORKDIR /src/model/real
# The builder runs here, so it is not compiled for the target.
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    go build -o /overlaid ./cmd/build && \
    GOOS=$TARGETOS GOARCH=$TARGETARCH /overlaid go build -o /simrun-real ./cmd/simrun-real && \
    mkdir -p -m 1777 /skeleton/tmp

FROM scratch AS real
COPY --from=build-real /skeleton/ /
COPY --from=build-real /simrun /simrun-real /
USER 65532:65532
ENTRYPOINT ["/simrun"]

FROM scratch
COPY --from=build /simrun /simrun
USER 65532:65532
ENTRYPOINT ["/simrun"]
