# Searches new seeds every night, on the models and on Kubernetes' own code, for a premature kill.
# One that comes of a known flaw of Kubernetes does not fail the job.
name: Explore
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  explore:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: make build
      - run: bin/simrun explore --seed "$GITHUB_RUN_ID" --for 20m --checks no-premature-kill --out findings --report findings.html -o json > search.json || test $? = 1
      - run: jq -e 'all(.findings[]?; .known)' search.json
      - run: go test ./model -run 'Modern|EqualSeeds' -timeout 30m -rapid.seed "$GITHUB_RUN_ID" -rapid.checks 20000
        env:
          SIMRUN_FAILURES: ${{ github.workspace }}/findings
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: findings
          path: |
            findings
            findings.html
  real:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"
      - run: make build real COVER=1
      - run: bin/simrun explore --engine real --era latest --seed "$GITHUB_RUN_ID" --for 30m --checks no-premature-kill --out findings --report findings.html -o json > search.json || test $? = 1
      - run: jq -e 'all(.findings[]?; .known)' search.json
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: real-findings
          path: |
            findings
            findings.html
