version: "2"
run:
  build-tags: [conformance]
linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    misspell:
      locale: ""
    nolintlint:
      require-explanation: true
      require-specific: true
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)$
          msg: simulation code takes its time from the kernel
        - pattern: ^rand\.
          msg: simulation code takes its choices from the kernel
    depguard:
      rules:
        kernel:
          files: ["**/sim/*.go", "**/scenarios/**/*.go", "!$test"]
          deny:
            - {pkg: example.com/simrun/model, desc: data flows from spec to model to report}
            - {pkg: example.com/simrun/report, desc: data flows from spec to model to report}
        report:
          files: ["**/report/*.go", "**/report/**/*.go", "!$test"]
          deny:
            - {pkg: example.com/simrun/model, desc: a report is made from a trace alone}
            - {pkg: example.com/simrun/scenarios, desc: a report is made from a trace alone}
  exclusions:
    rules:
      # The ban on wall clocks and global randomness is for simulation packages.
      - linters: [forbidigo]
        path-except: ^(sim|model/internal/(apiserver/api|check|cluster|controller|clientgo|node|timing))/
      - linters: [forbidigo]
        path: _test\.go$
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [example.com/simrun]
