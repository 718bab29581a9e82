# Each rule replaces the one place in a file of Kubernetes that `find` matches. In `with`, $0 is
# what it matched, and $on is true while the mutant is switched on. A rule asks $on as late as it
# can, since a run that never asks is known to be that of the unchanged code.
#
# `witness` is the body of a scenario that tells the mutant from the unchanged code. If it has
# faults, it needs them. The 1st, 3rd, 5th and so on are for tuning the search; the others are
# held out, and only reported.

- name: budget-forgets-evictions
  removes: An expectation
  file: pkg/controller/disruption/disruption.go
  find: .Add(DeletionTimeout).After(currentTime) {
  with: .Add(DeletionTimeout).After(currentTime) && !$on {
  witness: |
    deployments: {name: web, replicas: 3}
    budgets: {name: web, minAvailable: 2}
    steps:
      - {at: 5s, delay: disruption-controller/pods, for: 20s}
      - {at: 6s, evict: pod, of: deployment/web}
      - {at: 6.5s, evict: pod, of: deployment/web}

- name: collector-takes-error-for-absence
  removes: A precondition
  file: pkg/controller/garbagecollector/garbagecollector.go
  find: "\tcase errors.IsNotFound(err):\n\t\tgc.absentOwnerCache"
  with: "\tcase errors.IsNotFound(err) || err != nil && $on:\n\t\tgc.absentOwnerCache"
  witness: |
    deployments: {name: web, replicas: 1}
    steps:
      - {at: 5s, delay: garbage-collector/replicasets, for: 20s}
      - {at: 5s, fail: garbage-collector, verb: get, resource: deployments}
      - {at: 6s, set: deployment/web, image: v2}

- name: collector-trusts-a-name
  removes: A UID check
  file: pkg/controller/garbagecollector/garbagecollector.go
  find: latest.GetUID() != item.identity.UID
  with: $0 && !$on
  witness: |
    replicaSets: {name: web, replicas: 1}
    steps:
      - {at: 5s, restart: controller-manager, for: 10s}
      - {at: 8s, delete: rs/web}
      - {at: 9s, create: rs/web, replicas: 1}

- name: daemonset-expects-a-failed-create
  removes: An expectation
  file: pkg/controller/daemon/daemon_controller.go
  find: dsc.expectations.CreationObserved(logger, dsKey)
  after: Failed creation, decrementing
  with: if !$on { $0 }
  witness: |
    daemonSets: {name: agent}
    steps:
      - {at: 5s, fail: daemonset-controller, verb: create, resource: pods}
      - {at: 6s, delete: pod, of: ds/agent}

- name: daemonset-ignores-a-tombstone
  removes: A requeue
  file: pkg/controller/daemon/daemon_controller.go
  find: pod, ok = tombstone.Obj.(*v1.Pod)
  with: if $on { return }; $0
  witness: |
    daemonSets: {name: agent}
    steps:
      - {at: 5s, disconnect: daemonset-controller/pods, for: 10s}
      - {at: 6s, delete: pod, of: ds/agent, force: true}

- name: deployment-never-retries
  removes: A requeue
  file: pkg/controller/deployment/deployment_controller.go
  find: dc.queue.NumRequeues(key) < maxRetries
  with: $0 && !$on
  witness: |
    deployments: {name: web, replicas: 1}
    steps:
      - {at: 5s, fail: deployment-controller, count: 3}
      - {at: 6s, scale: deployment/web, replicas: 2}

- name: endpoints-never-retry
  removes: A requeue
  file: pkg/controller/endpointslice/endpointslice_controller.go
  find: c.serviceQueue.NumRequeues(key) < maxRetries
  with: $0 && !$on
  witness: |
    deployments: {name: web, replicas: 1}
    services: {name: web, type: ClusterIP, selector: {app: web}}
    steps:
      - {at: 5s, fail: endpointslice-controller, count: 8}
      - {at: 6s, scale: deployment/web, replicas: 2}

- name: job-skips-its-cache-wait
  removes: A gate
  file: pkg/controller/job/job_controller.go
  find: "!cache.WaitForNamedCacheSyncWithContext(ctx, syncFuncs...)"
  with: "!$on && $0"
  witness: |
    images: {slow: {exits: 1m}}
    jobs: {name: batch, image: slow}
    steps:
      - {at: 5s, restart: controller-manager}
      - {at: 5s, delay: job-controller/pods, for: 20s}

- name: job-syncs-behind-its-writes
  removes: A gate
  file: pkg/controller/job/job_controller.go
  find: EnsureReady(jobNamespacedName); err != nil
  with: $0 && !$on
  witness: |
    jobs: {name: batch, completions: 3, parallelism: 2}
    steps:
      - {when: {event: api.updated, actor: job-controller}, after: 100ms, delay: job-controller/jobs, for: 15s}

- name: kubelet-cleans-up-ungated
  removes: A gate
  file: pkg/kubelet/kubelet.go
  find: "!kl.sourcesReady.AllReady()"
  after: case <-housekeepingCh
  with: $0 && !$on
  witness: |
    pods: {name: web, node: node-1}
    steps:
      - {at: 5s, restart: kubelet/node-1}
      - {at: 5s, delay: kubelet/node-1/api, for: 30s}

- name: kubelet-forgets-a-returned-pod
  removes: A requeue
  file: pkg/kubelet/pod_workers.go
  find: status.restartRequested = true
  with: status.restartRequested = !$on
  witness: |
    images: {stubborn: {stop: 20s}}
    pods: {name: agent, node: node-1, source: file, image: stubborn}
    steps:
      - {at: 5s, delete: pod/agent}
      - {at: 10s, create: pod/agent, node: node-1, source: file, image: stubborn}

- name: kubelet-never-reconciles-status
  removes: A requeue
  file: pkg/kubelet/status/status_manager.go
  find: m.needsReconcile(logger, uid, status.status)
  with: $0 && !$on
  witness: |
    nodes: {name: node, count: 2}
    pods: {name: web, node: node-1}
    steps:
      - {at: 5s, partition: node/node-1, for: 90s}

- name: kubelet-trusts-any-source
  removes: A gate
  file: pkg/kubelet/config/config.go
  find: c.pods.seenSources(sets.List(c.sources)...)
  with: $0 || seenSources.Len() > 0 && $on
  witness: |
    pods: [{name: web, node: node-1}, {name: agent, node: node-1, source: file}]
    steps:
      - {at: 5s, restart: kubelet/node-1}
      - {at: 5s, delay: kubelet/node-1/api, for: 30s}

- name: replicaset-adopts-unchecked
  removes: A precondition
  file: pkg/controller/replicaset/replica_set.go
  find: fresh, err := rsc.kubeClient.AppsV1().ReplicaSets(rs.Namespace).Get(
  with: if $on { return rs, nil }; $0
  witness: |
    replicaSets: {name: web, replicas: 1}
    steps:
      - {at: 5s, delay: replicaset-controller/replicasets, for: 20s}
      - {at: 6s, delete: rs/web, cascade: orphan}

- name: replicaset-expects-a-failed-delete
  removes: An expectation
  file: pkg/controller/replicaset/replica_set.go
  find: rsc.expectations.DeletionObserved(logger, rsKey, podKey)
  with: if !$on { $0 }
  witness: |
    replicaSets: {name: web, replicas: 2}
    steps:
      - {at: 5s, fail: replicaset-controller, verb: delete}
      - {at: 6s, scale: rs/web, replicas: 1}

- name: replicaset-ignores-a-tombstone
  removes: A requeue
  file: pkg/controller/replicaset/replica_set.go
  find: pod, ok = tombstone.Obj.(*v1.Pod)
  with: if $on { return }; $0
  witness: |
    replicaSets: {name: web, replicas: 2}
    steps:
      - {at: 5s, disconnect: replicaset-controller/pods, for: 10s}
      - {at: 6s, delete: pod, of: rs/web, force: true}

- name: replicaset-skips-its-cache-wait
  removes: A gate
  file: pkg/controller/replicaset/replica_set.go
  find: "!cache.WaitForNamedCacheSyncWithContext("
  with: "!$on && $0"
  witness: |
    replicaSets: {name: web, replicas: 2}
    steps:
      - {at: 5s, restart: controller-manager}
      - {at: 5s, delay: replicaset-controller/pods, for: 20s}

- name: replicaset-syncs-behind-its-writes
  removes: A gate
  file: pkg/controller/replicaset/replica_set.go
  find: EnsureReady(rsNamespacedName); err != nil
  with: $0 && !$on
  witness: |
    replicaSets: {name: web, replicas: 2}
    steps:
      - {at: 10s, delay: replicaset-controller/pods, for: 6m}
      - {at: 11s, scale: rs/web, replicas: 4}
      - {at: 5m30s, scale: rs/web, replicas: 5}

- name: statefulset-never-retries
  removes: A requeue
  file: pkg/controller/statefulset/stateful_set.go
  find: ssc.queue.AddRateLimited(key)
  with: if !$on { $0 }
  witness: |
    statefulSets: {name: db, replicas: 1}
    steps:
      - {at: 5s, fail: statefulset-controller, count: 3}
      - {at: 6s, scale: sts/db, replicas: 2}

- name: taint-eviction-never-cancelled
  removes: A precondition
  file: pkg/controller/tainteviction/taint_eviction.go
  find: for i := range pods {
  after: Cancelling all evictions
  with: if $on { return }; $0
  witness: |
    duration: 8m
    nodes: {name: node, count: 3}
    pods: {name: web, node: node-1}
    steps:
      - {at: 5s, partition: node/node-1, for: 90s}
