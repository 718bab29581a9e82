package shrink

import (
	"slices"

	"example.com/simrun/scenarios/spec"
)

// plainerTemplates each take something from a template, the boldest first.
var plainerTemplates = []func(*spec.Template){
	func(t *spec.Template) { *t = spec.Template{Labels: t.Labels, Image: t.Image, Grace: spec.DefaultGrace} },
	inDetails(func(d *spec.Details) { *d = spec.Details{RestartPolicy: d.RestartPolicy} }),
	inDetails(func(d *spec.Details) { *d = spec.Details{RestartPolicy: d.RestartPolicy, Containers: d.Containers} }),
	inDetails(func(d *spec.Details) { d.Containers = nil }),
	withoutRole(spec.InitContainer),
	withoutRole(spec.SidecarContainer),
	inDetails(func(d *spec.Details) {
		main := slices.IndexFunc(d.Containers, func(c spec.Container) bool { return c.Role == spec.AppContainer })
		d.Containers = d.Containers[:main+1]
	}),
	inContainers(func(c *spec.Container) { c.Startup = nil }),
	inContainers(func(c *spec.Container) { c.Liveness = nil }),
	inContainers(func(c *spec.Container) { c.Readiness = nil }),
	inContainers(func(c *spec.Container) { c.PreStop = nil }),
}

// inDetails edits a copy of a template's details, if it has any.
func inDetails(edit func(*spec.Details)) func(*spec.Template) {
	return func(t *spec.Template) {
		if t.Details == nil {
			return
		}
		d := t.Detail()
		d.Containers = slices.Clone(d.Containers)
		edit(&d)
		*t = t.WithDetails(d)
	}
}

func withoutRole(role spec.ContainerRole) func(*spec.Template) {
	return inDetails(func(d *spec.Details) {
		d.Containers = slices.DeleteFunc(d.Containers, func(c spec.Container) bool { return c.Role == role })
	})
}

func inContainers(edit func(*spec.Container)) func(*spec.Template) {
	return inDetails(func(d *spec.Details) {
		for i := range d.Containers {
			edit(&d.Containers[i])
		}
	})
}
