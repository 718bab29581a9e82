package api

import (
	"maps"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/spec"
)

// Keep gives a built object the value that a field has in the stored one. It does nothing
// for a field that the kind lacks.
func Keep(built, stored Object, k spec.Kept) {
	change := settings(stored)[k.Field]
	switch live := change.(type) {
	case nil:
		return
	case spec.SetLabels:
		change = withEntry(settings(built)[k.Field].(spec.SetLabels), live, k.Key)
	case spec.SetNodeSelector:
		change = withEntry(settings(built)[k.Field].(spec.SetNodeSelector), live, k.Key)
	}
	built.set(change)
}

// withEntry is a copy of into, with what from has under a key.
func withEntry[M ~map[string]string](into, from M, key string) M {
	value, ok := from[key]
	if !ok {
		return into
	}
	return M(labels.Merge(labels.Set(into), labels.Set{key: value}))
}

// fields has, for each field of an object, the change that would give it its present value.
type fields map[spec.KeptField]spec.Change

func settings(object Object) fields {
	switch o := object.(type) {
	case *Pod:
		return o.Template.fields(fields{"labels": spec.SetLabels(o.Labels)})
	case *ReplicaSet:
		return o.fields(fields{})
	case *Deployment:
		d := o.Spec
		return d.fields(fields{
			"paused": spec.SetPaused(d.Paused), "strategy": spec.SetStrategy(d.Strategy), "maxSurge": spec.SetMaxSurge(d.MaxSurge),
			"maxUnavailable": spec.SetMaxUnavailable(d.MaxUnavailable), "revisionHistoryLimit": spec.SetRevisionHistoryLimit(d.HistoryLimit),
			"progressDeadlineSeconds": spec.SetProgressDeadlineSeconds(d.ProgressDeadline / time.Second),
		})
	case *StatefulSet:
		s := o.Spec
		return s.fields(fields{
			"updateStrategy": spec.SetStrategy(s.Strategy), "partition": spec.SetPartition(s.Partition), "ordinals": spec.SetFirstOrdinal(s.FirstOrdinal),
			"maxUnavailable": spec.SetMaxUnavailable(s.MaxUnavailable), "revisionHistoryLimit": spec.SetRevisionHistoryLimit(s.HistoryLimit),
		})
	case *DaemonSet:
		d := o.Spec
		return d.Template.fields(fields{
			"updateStrategy": spec.SetStrategy(d.Strategy), "maxSurge": spec.SetMaxSurge(d.MaxSurge), "maxUnavailable": spec.SetMaxUnavailable(d.MaxUnavailable),
			"minReadySeconds": spec.SetMinReadySeconds(d.MinReady / time.Second), "revisionHistoryLimit": spec.SetRevisionHistoryLimit(d.HistoryLimit),
		})
	case *Job:
		return o.Spec.Template.fields(o.Spec.fields())
	case *Budget:
		return o.Spec.fields()
	case *Service:
		return fields{
			"port": spec.SetPort(o.Port), "type": spec.SetType(o.Type), "selector": spec.SetSelector(o.Selector),
			"publishNotReadyAddresses": spec.SetPublishNotReadyAddresses(o.PublishNotReadyAddresses),
		}
	case *Node:
		return fields{
			"cpu": spec.SetCPU(o.Capacity.MilliCPU), "memory": spec.SetMemory(o.Capacity.Memory), "maxPods": spec.SetMaxPods(o.MaxPods),
			"labels": spec.SetLabels(o.Labels), "unschedulable": spec.SetUnschedulable(o.Unschedulable), "taints": spec.SetTaints(o.OwnTaints()),
		}
	}
	return nil
}

func (j *JobSpec) fields() fields {
	all := fields{
		"parallelism": spec.SetParallelism(j.Parallelism), "backoffLimit": spec.SetBackoffLimit(j.BackoffLimit), "suspend": spec.SetSuspend(j.Suspend),
		"activeDeadlineSeconds": spec.SetActiveDeadlineSeconds(j.ActiveDeadline / time.Second),
		"podReplacementPolicy":  spec.SetPodReplacementPolicy(batchv1.TerminatingOrFailed),
	}
	if j.ReplaceOnlyFailed {
		all["podReplacementPolicy"] = spec.SetPodReplacementPolicy(batchv1.Failed)
	}
	if j.Completions != nil {
		all["completions"] = spec.SetCompletions(*j.Completions)
	}
	return all
}

// fields keeps whichever of the two bounds the budget has, under both names.
func (b *BudgetSpec) fields() fields {
	all := fields{
		"selector":                   spec.SetBudgetSelector{Selector: b.Selector},
		"unhealthyPodEvictionPolicy": spec.SetUnhealthyPodEvictionPolicy(policyv1.IfHealthyBudget),
	}
	if b.AlwaysAllow {
		all["unhealthyPodEvictionPolicy"] = spec.SetUnhealthyPodEvictionPolicy(policyv1.AlwaysAllow)
	}
	switch {
	case b.MinAvailable != nil:
		all["minAvailable"] = spec.SetMinAvailable(*b.MinAvailable)
	case b.MaxUnavailable != nil:
		all["minAvailable"] = spec.SetMaxUnavailable(*b.MaxUnavailable)
	}
	all["maxUnavailable"] = all["minAvailable"]
	return all
}

func (r *Replicated) fields(into fields) fields {
	into["replicas"], into["minReadySeconds"] = spec.SetReplicas(r.Replicas), spec.SetMinReadySeconds(r.MinReady/time.Second)
	return r.Template.fields(into)
}

func (t *Template) fields(into fields) fields {
	maps.Copy(into, fields{
		"image": spec.SetImage(t.Image), "cpu": spec.SetCPU(t.Requests.MilliCPU), "memory": spec.SetMemory(t.Requests.Memory),
		"hostPort": spec.SetHostPorts(t.HostPorts), "nodeSelector": spec.SetNodeSelector(t.NodeSelector),
		"grace": spec.SetGrace(t.Grace), "config": spec.SetConfig(t.Config), "tolerations": spec.SetTolerations(t.Detail().Tolerations),
	})
	return into
}
