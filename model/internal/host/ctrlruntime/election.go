package ctrlruntime

import "example.com/simrun/model/internal/apiserver/rest"

// isHeartbeat picks out a plain controller's leader election, which never rests.
func (l *life) isHeartbeat(r *rest.Request) bool { return l.Main != nil && r.Resource == "leases" }

// election follows a request about a Lease, to know whether the life is waiting to lead.
type election struct {
	tracer
	life *life
}

func (t *election) Sent(string) { t.life.standing = max(t.life.standing, candidate) }

func (t *election) Served(response rest.Response) {
	if response.Changed && t.life.standing != leader {
		t.life.standing, t.life.elected = leader, t.life.Kernel.Elapsed()
	}
}

// standing is how far a life has got in a leader election.
type standing int

const (
	candidate standing = iota + 1
	leader
)

// campaigning reports whether the life has yet to lead, or has only just begun to.
func (l *life) campaigning() bool {
	return l.standing == candidate || (l.standing == leader && l.Kernel.Elapsed() < l.elected+lull)
}
