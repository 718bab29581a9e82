apiVersion: simrun/v1
kind: Scenario
manifests: .
