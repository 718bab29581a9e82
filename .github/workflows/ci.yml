name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        target: [build test, lint, apidiff, test-versions, race, fuzz, real test-real test-overlay, lint-real]
    env:
      SIMRUN_CHROMIUM: /usr/bin/google-chrome
      SIMRUN_REQUIRE_BROWSER: "1"
      SIMRUN_REQUIRE_STRACE: "1"
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # apidiff reads the released commit
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"
      - run: make ${{ matrix.target }}
