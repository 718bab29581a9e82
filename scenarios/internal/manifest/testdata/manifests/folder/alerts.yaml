receivers: [not even: YAML
