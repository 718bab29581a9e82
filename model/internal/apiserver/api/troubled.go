package api

// Troubled reports whether a request that is sent now could fail or hang.
func (c *Client) Troubled() bool { return c.server.down || c.Partitioned() || len(c.failures) > 0 }
