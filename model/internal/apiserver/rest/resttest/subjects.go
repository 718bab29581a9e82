package resttest

// subject is a kind that random sequences act on. Its JSON may leave out the
// apiVersion, the kind and the name.
type subject struct {
	// prefixes are the URL paths of its versions.
	prefixes     []string
	plural, kind string
	// manifests are whole objects, the first of them valid.
	manifests []string
	// edits and statuses are merge patches, some of them invalid.
	edits, statuses []string
	fieldSelectors  []string
	clusterWide     bool
	// wholeOnly keeps requests from asking for metadata alone.
	wholeOnly bool
	// moves is nil for the usual ones.
	moves []move
}

// Subjects lists kinds to act on. A seed picks one, by turns.
type Subjects []subject

const (
	webPod = `{"containers":[{"name":"web","image":"web:1"}]}`
	bigPod = `{"serviceAccountName":"runner","terminationGracePeriodSeconds":10,
		"initContainers":[{"name":"init","image":"init@sha256:0000000000000000000000000000000000000000000000000000000000000000"}],
		"containers":[
			{"name":"web","image":"web","ports":[{"containerPort":80}],"resources":{"limits":{"cpu":"0.5","memory":"1024Mi"}},
			 "readinessProbe":{"httpGet":{"port":80}},"env":[{"name":"POD","valueFrom":{"fieldRef":{"fieldPath":"metadata.name"}}}]},
			{"name":"log","image":"log:latest"}],
		"volumes":[{"name":"config","configMap":{"name":"c"}},{"name":"key","secret":{"secretName":"s"}}]}`
	webSelector = `"selector":{"matchLabels":{"app":"web"}}`
	webTemplate = `"template":{"metadata":{"labels":{"app":"web"}},"spec":` + webPod + `}`
	bigTemplate = `"template":{"metadata":{"labels":{"app":"web"},"annotations":{"note":"x"}},"spec":` + bigPod + `}`
)

var (
	core   = []string{"/api/v1"}
	apps   = []string{"/apis/apps/v1"}
	custom = []string{"/apis/test.example.com/v1"}

	templateEdits = []string{
		`{"spec":{"template":{"spec":{"containers":[{"name":"web","image":"web:2"}]}}}}`,
		`{"spec":{"template":{"spec":{"containers":[{"name":"side","image":"side:1"}]}}}}`,
		`{"spec":{"template":{"metadata":{"annotations":{"restarted":"yes"}}}}}`,
		`{"spec":{"template":{"metadata":{"labels":{"app":"other"}}}}}`,
		`{"spec":{"minReadySeconds":5}}`,
	}
	workloadEdits = append([]string{
		`{"spec":{"replicas":3}}`, `{"spec":{"replicas":0}}`, `{"spec":{"replicas":null}}`, `{"spec":{"replicas":-1}}`, `{"spec":{"replicas":"many"}}`,
	}, templateEdits...)
	replicaStatuses = []string{`{"status":{"replicas":2,"observedGeneration":1}}`, `{"status":{"replicas":3,"readyReplicas":1,"availableReplicas":1}}`}

	// metadataEdits suit every kind.
	metadataEdits = []string{
		`{}`, `{"unknown":1}`,
		`{"metadata":{"labels":{"tier":"front"}}}`, `{"metadata":{"labels":{"tier":"back"}}}`, `{"metadata":{"labels":{"tier":null}}}`,
		`{"metadata":{"labels":{"tier":"not valid"}}}`, `{"metadata":{"annotations":{"note":"<&>"}}}`, `{"metadata":{"annotations":null}}`,
		`{"metadata":{"finalizers":["example.com/hold"]}}`, `{"metadata":{"finalizers":null}}`, `{"metadata":{"finalizers":null}}`,
		`{"metadata":{"ownerReferences":[{"apiVersion":"example.com/v2","kind":"Owner","name":"o","uid":"abc","controller":true}]}}`,
		`{"metadata":{"ownerReferences":[{"apiVersion":"v1","kind":"ConfigMap","name":"o","uid":"def","blockOwnerDeletion":false}]}}`,
	}
	// systemEdits touch what a client may not change.
	systemEdits = []string{
		`{"metadata":{"name":"renamed"}}`, `{"metadata":{"namespace":"elsewhere"}}`, `{"metadata":{"generation":9}}`,
		`{"metadata":{"uid":"other"}}`, `{"metadata":{"creationTimestamp":"2020-01-01T00:00:00Z"}}`, `{"metadata":{"finalizers":["bare"]}}`,
	}
)

// CustomResources need the CRDs in the HTTP front's testdata.
var CustomResources = Subjects{{
	prefixes: append(custom, custom[0], custom[0], "/apis/test.example.com/v1beta1"), plural: "widgets", kind: "Widget",
	manifests: []string{
		`{}`, `{"spec":{"size":2,"colour":"green","serial":"a"},"status":{"phase":"New"}}`,
		`{"spec":{"tags":["x"],"parts":[{"name":"p"}]}}`, `{"spec":{"size":3,"parts":[{"name":"q","count":2}]}}`, `{"spec":{"colour":"pink"}}`,
		`{"spec":{"parts":[{"name":"p"},{"name":"p"}]}}`,
	},
	edits: []string{
		`{"spec":{"size":5}}`, `{"spec":{"size":-1}}`, `{"spec":{"size":null}}`, `{"spec":{"size":"big"}}`, `{"spec":{"colour":"blue"}}`,
		`{"spec":{"serial":"b"}}`, `{"spec":{"unknown":true}}`, `{"spec":{"tags":["y","z"]}}`, `{"spec":{"parts":[{"name":"r"},{"name":"r"}]}}`, `{"spec":null}`,
	},
	statuses:       []string{`{"status":{"phase":"Ready"}}`, `{"status":{"size":2,"phase":"Busy"}}`, `{"status":{"size":"x"}}`},
	fieldSelectors: []string{"spec.colour=red", "spec.size=1"},
}, {
	prefixes: custom, plural: "gadgets", kind: "Gadget",
	manifests: []string{`{}`, `{"spec":{"a":1,"b":{"c":[1,2]}},"status":{"phase":"New"}}`, `{"spec":{"a":1.5}}`},
	edits:     []string{`{"spec":{"a":2}}`, `{"spec":{"b":null}}`, `{"spec":{"big":9007199254740993}}`, `{"spec":{}}`},
	statuses:  []string{`{"status":{"phase":"Ready"}}`},
}}

// BuiltIn suit every server.
var BuiltIn = Subjects{{
	prefixes: core, plural: "configmaps", kind: "ConfigMap",
	manifests: []string{`{}`, `{"data":{"a":"1"}}`, `{"data":{"a":"2","b":"3"}}`, `{"binaryData":{"bin":"AAE="}}`, `{"data":{"not valid":""}}`},
	edits:     []string{`{"data":{"a":"9"}}`, `{"data":{"b":null}}`, `{"data":{}}`, `{"data":{"a":1}}`, `{"immutable":true}`},
}, {
	prefixes: core, plural: "secrets", kind: "Secret",
	manifests:      []string{`{}`, `{"data":{"a":"MQ=="}}`, `{"type":"example.com/token","data":{"b":"Mg=="}}`},
	edits:          []string{`{"stringData":{"a":"text"}}`, `{"data":null}`, `{"type":"example.com/other"}`},
	fieldSelectors: []string{"type=Opaque"},
}, {
	prefixes: apps, plural: "deployments", kind: "Deployment",
	manifests: []string{
		`{"spec":{` + webSelector + `,` + webTemplate + `}}`, `{"spec":{"replicas":2,` + webSelector + `,` + bigTemplate + `},"status":{"replicas":1}}`,
		`{"spec":{"replicas":4,"strategy":{"type":"Recreate"},` + webSelector + `,` + webTemplate + `}}`, `{"spec":{` + webTemplate + `}}`,
	},
	edits: append([]string{
		`{"spec":{"paused":true}}`, `{"spec":{"progressDeadlineSeconds":60}}`, `{"spec":{"strategy":{"type":"Recreate"}}}`,
		`{"spec":{"strategy":{"rollingUpdate":{"maxSurge":0,"maxUnavailable":1}}}}`, `{"spec":{"selector":{"matchLabels":{"more":"x"}}}}`,
	}, workloadEdits...),
	statuses: append([]string{`{"status":{"conditions":[{"type":"Available","status":"True"}]}}`}, replicaStatuses...),
}, {
	prefixes: apps, plural: "replicasets", kind: "ReplicaSet",
	manifests: []string{`{"spec":{` + webSelector + `,` + webTemplate + `}}`, `{"spec":{"replicas":2,` + webSelector + `,` + bigTemplate + `}}`},
	edits:     workloadEdits, statuses: replicaStatuses,
}, {
	prefixes: core, plural: "replicationcontrollers", kind: "ReplicationController",
	manifests: []string{`{"spec":{` + webTemplate + `}}`, `{"spec":{"replicas":2,"selector":{"app":"web"},` + bigTemplate + `}}`},
	edits:     workloadEdits, statuses: replicaStatuses,
}, {
	prefixes: apps, plural: "statefulsets", kind: "StatefulSet",
	manifests: []string{`{"spec":{` + webSelector + `,` + webTemplate + `}}`, `{"spec":{"replicas":2,"serviceName":"s",` + webSelector + `,` + webTemplate + `}}`},
	edits:     append([]string{`{"spec":{"serviceName":"t"}}`}, workloadEdits...), statuses: replicaStatuses,
}, {
	prefixes: core, plural: "services", kind: "Service",
	manifests: []string{
		`{"spec":{"ports":[{"name":"http","port":80}]}}`, `{"spec":{"type":"LoadBalancer","selector":{"app":"web"},"ports":[{"name":"http","port":80,"targetPort":"web"}]}}`,
		`{"spec":{"type":"NodePort","ports":[{"name":"http","port":80},{"name":"tls","port":443}]}}`, `{"spec":{"clusterIP":"None","selector":{"app":"web"}}}`, `{"spec":{}}`,
	},
	edits: []string{
		`{"spec":{"type":"ClusterIP"}}`, `{"spec":{"type":"LoadBalancer"}}`, `{"spec":{"selector":{"app":"other"}}}`,
		`{"spec":{"ports":[{"name":"http","port":8080}]}}`, `{"spec":{"clusterIP":null,"clusterIPs":null}}`,
	},
	statuses:       []string{`{"status":{"loadBalancer":{"ingress":[{"ip":"192.0.2.1"}]}}}`, `{"status":{"loadBalancer":{"ingress":null}}}`},
	fieldSelectors: []string{"spec.type=ClusterIP"},
}, {
	prefixes: core, plural: "pods", kind: "Pod",
	manifests: []string{
		`{"spec":` + webPod + `}`, `{"spec":` + bigPod + `,"status":{"phase":"Running"}}`,
		`{"spec":{"nodeName":"n1","containers":[{"name":"web","image":"web:1"}]}}`, `{"spec":{"nodeName":"n1","containers":[{"name":"web","image":"web:2"}]}}`, `{"spec":{}}`,
	},
	edits: []string{
		`{"spec":{"containers":[{"name":"web","image":"web:3"}]}}`, `{"spec":{"nodeName":"n2"}}`, `{"spec":{"restartPolicy":"Never"}}`, `{"spec":{"activeDeadlineSeconds":60}}`,
	},
	statuses: []string{
		`{"status":{"phase":"Running","conditions":[{"type":"Ready","status":"True"}]}}`, `{"status":{"phase":"Succeeded"}}`,
		`{"status":{"conditions":[{"type":"example.com/gate","status":"True"}]}}`,
	},
	fieldSelectors: []string{"spec.nodeName=n1", "spec.nodeName=", "status.phase!=Pending"},
}, {
	prefixes: core, plural: "pods", kind: "Pod", moves: bindingMoves,
	manifests: []string{`{"spec":` + webPod + `}`},
	edits:     []string{`{"spec":{"containers":[{"name":"web","image":"web:3"}]}}`},
	statuses: []string{
		`{"status":{"conditions":[{"type":"PodScheduled","status":"False","reason":"Unschedulable"}]}}`,
		`{"status":{"phase":"Running","podIP":"10.0.0.1","podIPs":[{"ip":"10.0.0.1"}],"conditions":[{"type":"Ready","status":"True"}]}}`,
	},
	fieldSelectors: []string{"spec.nodeName=n1", "spec.nodeName=", "status.phase!=Succeeded,status.phase!=Failed"},
}, {
	prefixes: []string{"/apis/coordination.k8s.io/v1"}, plural: "leases", kind: "Lease",
	manifests: []string{`{"spec":{"holderIdentity":"me","leaseDurationSeconds":40}}`, `{}`},
	edits:     []string{`{"spec":{"holderIdentity":"you"}}`, `{"spec":{"renewTime":"2000-01-01T00:00:10.000001Z"}}`, `{"spec":{"renewTime":"2000-01-01T00:00:20.000002Z"}}`},
}}

// Evictions suit a server for real components.
var Evictions = Subjects{{
	prefixes: core, plural: "pods", kind: "Pod", moves: evictionMoves,
	manifests: []string{`{"metadata":{"labels":{"app":"web"}},"spec":{"nodeName":"n1","containers":[{"name":"web","image":"web:1"}]}}`},
}}

const jobTemplate = `"template":{"spec":{"restartPolicy":"Never","containers":[{"name":"c","image":"c:1"}]}}`

// Upstream suit a server that has upstream's own strategies and admission.
var Upstream = Subjects{{
	prefixes: core, plural: "nodes", kind: "Node", clusterWide: true,
	manifests: []string{`{}`, `{"spec":{"taints":[{"key":"a","effect":"NoSchedule"}]},"status":{"capacity":{"cpu":"2","pods":"10"}}}`, `{"spec":{"taints":[{"key":"a"}]}}`},
	edits:     []string{`{"spec":{"unschedulable":true}}`, `{"spec":{"taints":null}}`, `{"spec":{"providerID":"a"}}`, `{"spec":{"providerID":"b"}}`},
	statuses: []string{
		`{"status":{"conditions":[{"type":"Ready","status":"True","reason":"KubeletReady"}],"nodeInfo":{"kubeletVersion":"v1"}}}`,
		`{"status":{"capacity":{"cpu":"4","memory":"1Gi"},"addresses":[{"type":"InternalIP","address":"10.0.0.1"}]}}`, `{"status":{"capacity":{"cpu":"-4"}}}`,
	},
	fieldSelectors: []string{"spec.unschedulable=false"},
}, {
	prefixes: core, plural: "pods", kind: "Pod", moves: resizeMoves,
	manifests: []string{
		`{"spec":{"containers":[{"name":"web","image":"web:1","resources":{"requests":{"cpu":"100m"}}}]}}`,
		`{"spec":{"priorityClassName":"system-node-critical","containers":[{"name":"web","image":"web:1"}]}}`,
		`{"spec":{"priorityClassName":"absent","containers":[{"name":"web","image":"web:1"}]}}`,
		`{"spec":{"priority":7,"containers":[{"name":"web","image":"web:1"}]}}`,
		`{"spec":{"tolerations":[{"key":"node.kubernetes.io/unreachable","operator":"Exists"}],"containers":[{"name":"web","image":"web:1"}]}}`,
		`{"spec":{"schedulingGates":[{"name":"example.com/wait"}],"containers":[{"name":"web","image":"web:1"}]}}`,
	},
	edits: []string{`{"spec":{"schedulingGates":null}}`, `{"spec":{"tolerations":null}}`, `{"spec":{"priority":null}}`},
	statuses: []string{
		`{"status":{"containerStatuses":[{"name":"web","image":"web:1","ready":true,"restartCount":2,"state":{"running":{}}}]}}`,
		`{"status":{"phase":"Failed","reason":"Evicted"}}`, `{"status":{"podIP":"not an address"}}`,
	},
}, {
	prefixes: []string{"/apis/batch/v1"}, plural: "jobs", kind: "Job",
	manifests: []string{`{"spec":{` + jobTemplate + `}}`, `{"spec":{"completions":3,"completionMode":"Indexed",` + jobTemplate + `}}`, `{"spec":{` + webTemplate + `}}`},
	edits:     []string{`{"spec":{"parallelism":2}}`, `{"spec":{"suspend":true}}`, `{"spec":{"completions":5}}`},
	statuses:  []string{`{"status":{"active":1,"ready":1}}`, `{"status":{"succeeded":-1}}`},
}, {
	prefixes: apps, plural: "daemonsets", kind: "DaemonSet",
	wholeOnly: true, // The real server leaves the template's generation out of such a reply's annotations.
	manifests: []string{`{"spec":{` + webSelector + `,` + webTemplate + `}}`, `{"spec":{` + webSelector + `,` + bigTemplate + `}}`},
	edits:     templateEdits, statuses: []string{`{"status":{"numberReady":1,"observedGeneration":1}}`},
}}
