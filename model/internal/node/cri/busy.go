package cri

// Busy reports whether it is on its way up or down.
func (c *Container) Busy() bool { return c.next.Pending() || c.sandbox.busy() }
