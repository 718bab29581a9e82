package format

import (
	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/spec"
)

var replicaSetKind = describe(kindForm{
	kind: spec.KindReplicaSet, resource: spec.ReplicaSets, spellings: []string{"replicaset.apps", "replicasets.apps", "rs.apps"},
	phrase: "an rs", list: "replicaSets", workload: true,
	fields: workloadFields, wants: workloadWants, build: buildReplicaSet,
	flatten: flattening(flattenReplicaSet),
})

var replicationControllerKind = describe(kindForm{
	kind: spec.KindReplicationController, resource: spec.ReplicationControllers,
	phrase: "an rc", list: "replicationControllers", workload: true,
	fields: workloadFields, wants: workloadWants, build: buildReplicaSet,
	flatten: flattening(flattenReplicaSet),
})

func buildReplicaSet(r *reader, f objectForm, m codec.Record) []spec.Object {
	return []spec.Object{spec.ReplicaSet{Workload: buildWorkload(r, f, m), Kind: f.kind.kind}}
}

func flattenReplicaSet(r spec.ReplicaSet, f *objectForm) { f.setWorkload(r.Workload) }
