# The collector removes a victim's dead container while another is still stopping, so the pod fails.
apiVersion: simrun/v1
kind: Scenario
images: {stubborn: {stop: 80s}}
nodes: [{name: a, cpu: 1}]
pods: [{name: victim, node: a, cpu: 1, grace: 90s, extraContainers: [{name: slow, image: stubborn}]}]
steps: [{at: 10s, create: pod/agent, node: a, source: file, cpu: 1}]
