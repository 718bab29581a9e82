resources: [../base]
patches:
  - path: scale.yaml
