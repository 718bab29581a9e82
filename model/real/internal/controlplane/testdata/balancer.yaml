apiVersion: simrun/v1
kind: Scenario
duration: 30s
services: [shop]
steps:
  - {at: 1s, expect: service/shop, balancers: 1}
  - {at: 10s, delete: service/shop}
  - {at: 20s, expect: service/shop, balancers: 0}
