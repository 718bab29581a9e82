package rest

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
}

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

var subjects = []subject{{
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
}, {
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
}}
