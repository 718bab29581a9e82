# A failed pod is replaced after 10s, then 20s, until the failures pass backoffLimit.
# Under OnFailure it is restarts that count.
checks: all
images: {bad: {exits: 5s, exitCode: 1}}
nodes: [{name: a}]
steps:
  - {at: 10s, create: job/never, image: bad, backoffLimit: 2}
  - {at: 10s, create: job/again, image: bad, backoffLimit: 2, restartPolicy: OnFailure}
  - {at: 23s, expect: job/never, created: 1, failed: 1}
  - {at: 48s, expect: job/never, created: 2, failed: 2}
  - {at: 3m, expect: job/never, created: 3, failed: 3, complete: false}
  - {at: 3m, expect: job/again, created: 1, deleted: 1, failed: 1, running: 0}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# A failure policy can overlook an eviction, and can fail the Job on an exit code whatever its backoffLimit.
checks: all
images: {task: {exits: 60s, stop: 60s}, fatal: {exits: 10s, exitCode: 42}}
nodes: [{name: a}]
jobs:
  - name: lenient
    image: task
    grace: 5s
    backoffLimit: 0
    podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}]}
  - name: strict
    image: fatal
    podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
steps:
  - {at: 10s, evict: pod, of: job/lenient}
  - {at: 3m, expect: job/lenient, complete: true, failed: 0, created: 1}
  - {at: 3m, expect: job/strict, complete: false, failed: 1, created: 0}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# An indexed Job runs each index to success once.
# A work queue makes no pod after its first success.
checks: all
images: {task: {exits: 20s, stop: 60s}}
nodes: [{name: a}]
jobs:
  - {name: indexed, image: task, completions: 5, parallelism: 2, completionMode: Indexed}
  - {name: queue, image: task, parallelism: 3}
steps:
  - {at: 5s, delete: pod, of: job/indexed, force: true}
  - {at: 19s, delete: pod, of: job/queue, force: true}
  - {at: 3m, expect: job/indexed, complete: true, succeeded: 5, failed: 1, created: 4}
  - {at: 3m, expect: job/queue, complete: true, succeeded: 2, failed: 1, created: 0}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# When a Job is deleted its pods lose their finalizer, so that they can go too.
# A failed write loses no count.
checks: all
images: {long: {exits: 10m}}
nodes: [{name: a}]
jobs:
  - {name: doomed, image: long, parallelism: 2}
  - {name: batch, completions: 2}
steps:
  - {at: 5s, fail: job-controller, verb: update, count: 3, applied: true}
  - {at: 1m, delete: job/doomed}
  - {at: 2m, expect: job/doomed, terminating: 0, running: 0}
  - {at: 2m, expect: job/batch, complete: true, succeeded: 2, created: 1}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# A deleted pod counts as failed at once, and is replaced while it still runs.
# With the policy Failed the Job waits for its end.
checks: all
images: {task: {exits: 100s, stop: 60s}}
nodes: [{name: a}]
jobs:
  - {name: eager, image: task}
  - {name: patient, image: task, podReplacementPolicy: Failed}
steps:
  - {at: 10s, delete: pod, of: job/eager}
  - {at: 10s, delete: pod, of: job/patient}
  - {at: 30s, expect: job/eager, running: 2, failed: 1}
  - {at: 30s, expect: job/patient, running: 1, failed: 0}
  - {at: 4m, expect: job/eager, complete: true, failed: 1, created: 1}
  - {at: 4m, expect: job/patient, complete: true, failed: 1, created: 1, peakRunning: 1}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# Pods that a Job itself removes, for a lower parallelism or a suspension, are not failures.
# Its deadline starts again when it resumes.
checks: all
images: {task: {exits: 10m}}
nodes: [{name: a}]
jobs: [{name: batch, image: task, completions: 3, parallelism: 3, activeDeadlineSeconds: 60}]
steps:
  - {at: 10s, set: job/batch, parallelism: 2}
  - {at: 20s, expect: job/batch, running: 2, deleted: 1}
  - {at: 21s, set: job/batch, suspend: true}
  - {at: 80s, expect: job/batch, running: 0, failed: 0}
  - {at: 81s, set: job/batch, suspend: false}
  - {at: 135s, expect: job/batch, running: 2, created: 2}
  - {at: 3m, expect: job/batch, running: 0, failed: 2, complete: false}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
