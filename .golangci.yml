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
        # model/determinism_test.go reads these, and knows each by its message.
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)$
          msg: real time
        - pattern: ^rand\.(Int\w*|Uint\w*|\w*Float\d+|N|Perm|Shuffle|Seed|Read|Reader|Text|Prime)$
          msg: global randomness
        - pattern: ^rand\.New\w*$
          msg: randomness that is not the kernel's
    depguard:
      rules:
        kernel:
          files: ["**/sim/*.go", "!$test"]
          deny:
            - {pkg: example.com/simrun/, desc: the kernel stands alone}
            - {pkg: k8s.io/, desc: the kernel knows no Kubernetes}
        scenarios:
          files: ["**/scenarios/*.go", "**/scenarios/**/*.go", "!$test"]
          deny:
            - {pkg: example.com/simrun/model, desc: data flows from spec to model to report}
            - {pkg: example.com/simrun/report, desc: data flows from spec to model to report}
        report:
          files: ["**/report/*.go", "**/report/**/*.go", "!$test"]
          deny:
            - {pkg: example.com/simrun/model, desc: a report is made from a trace alone}
            - {pkg: example.com/simrun/scenarios, desc: a report is made from a trace alone}
        shared:
          files: ["**/internal/poddefaults/*.go", "**/internal/suggest/*.go", "!$test"]
          deny:
            - {pkg: example.com/simrun/, desc: what every layer uses can use none of them}
        components:
          files:
            - "**/model/internal/{apiserver,clientgo,cloud,controller,node}/**.go"
            - "!$test"
          deny:
            - {pkg: example.com/simrun/model/internal/truth, desc: a component knows only what reaches it}
            - {pkg: example.com/simrun/model/internal/invariant, desc: no component knows an invariant}
            - {pkg: example.com/simrun/model/internal/fault, desc: no component knows what is being done to it}
        checkers:
          files: ["**/model/internal/{truth,invariant}/**.go", "!$test"]
          deny:
            - {pkg: example.com/simrun/model/internal/controller, desc: checkers have their own arithmetic}
            - {pkg: example.com/simrun/model/internal/node/kubelet, desc: checkers have their own arithmetic}
  exclusions:
    rules:
      # model/determinism_test.go gives the reasons, and fails if its list differs.
      - {linters: [forbidigo], path: _test\.go$}
      - {linters: [forbidigo], path: ^model/internal/apiserver/rest/resttest/, text: randomness that is not the kernel's}
      - {linters: [forbidigo], path: ^model/internal/child/, text: real time}
      - {linters: [forbidigo], path: ^model/internal/child/, text: global randomness}
      - {linters: [forbidigo], path: ^model/internal/host/, text: real time}
      - {linters: [forbidigo], path: ^model/internal/host/, text: global randomness}
      - {linters: [forbidigo], path: ^model/internal/search/trial\.go, text: randomness that is not the kernel's}
      - {linters: [forbidigo], path: ^model/operator/explore\.go, text: real time}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [example.com/simrun]
