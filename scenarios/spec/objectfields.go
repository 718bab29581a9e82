package spec

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
)

type objectTable = table[objectForm]

var (
	kindValue   = scalarValue("a kind", typed("string"), parseKind, func(k Kind) string { return string(k) })
	sourceValue = keywordValue("source", allSources...)

	nameField = bind("name", "The object's name", nameValue, func(f *objectForm) *string { return &f.name }).needed()
	nodeCount = bind("count", "Makes NAME-1 to NAME-N", wholeValue(1, maxClusterNodes), func(f *objectForm) *int { return &f.count })

	namespaceField = bind("namespace", "The object's namespace", nameValue, func(f *objectForm) *string { return &f.namespace })
	cpuField       = settable[SetCPU]("cpu", "CPU that a pod requests, or that a node has", cpuValue,
		func(f *objectForm) *int64 { return &f.template.Requests.MilliCPU })
	memoryField = settable[SetMemory]("memory", "Memory that a pod requests, or that a node has", memoryValue,
		func(f *objectForm) *int64 { return &f.template.Requests.Memory })
	labelsField = settable[SetLabels]("labels", "Labels of the node, the pod, or the workload's pods", labelsValue,
		func(f *objectForm) *labels.Set { return &f.template.Labels }).writing(writeGivenLabels)
)

// writeGivenLabels tells labels that were left out from an empty set.
func writeGivenLabels(f *objectForm) string {
	if f.template.Labels == nil {
		return ""
	}
	return writeLabels(f.template.Labels)
}

var templateFields = objectTable{
	settable[SetImage]("image", "The pod's image", imageValue, func(f *objectForm) *string { return &f.template.Image }),
	cpuField, memoryField,
	settable[SetHostPorts]("hostPort", "Ports that the pod takes on its node", setOf(portValue),
		func(f *objectForm) *[]int32 { return &f.template.HostPorts }),
	settable[SetNodeSelector]("nodeSelector", "Labels that the pod's node must have", labelsValue,
		func(f *objectForm) *labels.Set { return &f.template.NodeSelector }),
	settable[SetGrace]("grace", "The grace period of a deletion", durationValue,
		func(f *objectForm) *time.Duration { return &f.template.Grace }),
	bind("readyDelay", "The least time from starting to being ready", durationValue,
		func(f *objectForm) *time.Duration { return &f.template.ReadyDelay }),
	settable[SetConfig]("config", "Any text that stands for the rest of the pod's definition", textValue,
		func(f *objectForm) *string { return &f.template.Config }),
}

var nodeFields = objectTable{
	bind("sources", "Where the kubelet learns of pods", setOf(sourceValue), func(f *objectForm) *[]Source { return &f.sources }),
	cpuField, memoryField,
	settable[SetMaxPods]("maxPods", "How many pods fit", countValue, func(f *objectForm) *int { return &f.maxPods }),
	labelsField,
	settable[SetUnschedulable]("unschedulable", "Keeps the scheduler from placing pods here", boolValue,
		func(f *objectForm) *bool { return &f.unschedulable }),
}

var podFields = slices.Concat(objectTable{
	namespaceField,
	bind("node", "The pod's node; without one, it is scheduled", nameValue, func(f *objectForm) *string { return &f.node }),
	bind("source", "Where its kubelet learns of it", sourceValue, func(f *objectForm) *Source { return &f.source }),
}, templateFields, objectTable{labelsField})

var workloadFields = slices.Concat(objectTable{
	namespaceField,
	settable[SetReplicas]("replicas", "How many pods are wanted", wholeValue(0, maxClusterPods), func(f *objectForm) *int { return &f.replicas }),
}, templateFields, objectTable{
	labelsField.fixed(),
	bind("selector", "Which pods it counts as its own", selectorValue, func(f *objectForm) *labels.Selector { return &f.selector }),
	settable[SetMinReadySeconds]("minReadySeconds", "How long a pod must be ready to count as available",
		wholeValue(0, int(maxDuration/time.Second)), func(f *objectForm) *int { return &f.minReadySeconds }),
	bind("placement", "The nodes of its first pods at the start", listOf(nameValue), func(f *objectForm) *[]string { return &f.placement }),
})

var deploymentFields = slices.Concat(workloadFields, objectTable{
	settable[SetStrategy]("strategy", "How pods are replaced", keywordValue("strategy", RollingUpdate, Recreate),
		func(f *objectForm) *Strategy { return &f.strategy }),
	settable[SetMaxSurge]("maxSurge", "How far above replicas a rollout may go", boundValue,
		func(f *objectForm) *intstr.IntOrString { return &f.maxSurge }),
	settable[SetMaxUnavailable]("maxUnavailable", "How far below replicas a rollout may go", boundValue,
		func(f *objectForm) *intstr.IntOrString { return &f.maxUnavailable }),
	settable[SetPaused]("paused", "Holds rollouts", boolValue, func(f *objectForm) *bool { return &f.paused }),
	settable[SetRevisionHistoryLimit]("revisionHistoryLimit", "How many old ReplicaSets are kept", countValue,
		func(f *objectForm) *int { return &f.historyLimit }),
	bind("history", "The templates of earlier revisions, oldest first",
		listOf(slices.Concat(templateFields, objectTable{labelsField}).codec("a revision", blankObject)),
		func(f *objectForm) *[]objectForm { return &f.history }),
})

var serviceFields = objectTable{
	namespaceField,
	settable[SetPort]("port", "The Service's port", portValue, func(f *objectForm) *int32 { return &f.port }),
	settable[SetType]("type", "Whether it needs a load balancer", keywordValue("type", LoadBalancer, ClusterIP, NodePort),
		func(f *objectForm) *ServiceType { return &f.serviceType }),
}

// objectFields is what a create step takes for each kind.
var objectFields = map[Kind]objectTable{
	KindNode: nodeFields, KindPod: podFields, KindReplicationController: workloadFields,
	KindReplicaSet: workloadFields, KindDeployment: deploymentFields, KindService: serviceFields,
}

// listedFields is what an item of a list of objects takes, and changeFields what a
// set step does.
var listedFields, changeFields = func() (listed, changes map[Kind]objectTable) {
	listed, changes = map[Kind]objectTable{}, map[Kind]objectTable{}
	for kind, fields := range objectFields {
		head := objectTable{nameField}
		if kind == KindNode {
			head = append(head, nodeCount)
		}
		listed[kind] = slices.Concat(head, fields)
		changes[kind] = slices.DeleteFunc(slices.Clone(fields), func(f field[objectForm]) bool { return f.readChange == nil })
	}
	return listed, changes
}()

// objectList is a key under which objects of one kind are listed.
type objectList struct {
	key  string
	kind Kind
}

var objectLists = []objectList{
	{"nodes", KindNode}, {"pods", KindPod}, {"replicationControllers", KindReplicationController},
	{"replicaSets", KindReplicaSet}, {"deployments", KindDeployment}, {"services", KindService},
}
