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
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        target: [build test, lint, apidiff, race, fuzz]
    env:
      SIMRUN_CHROMIUM: /usr/bin/google-chrome
      SIMRUN_REQUIRE_BROWSER: "1"
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # apidiff reads the released commit
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: make ${{ matrix.target }}
