package rest

const MaxBody = maxBody

var PodStatus = podStatus

// Forget drops every rendering, as time does.
func (s *Server) Forget() { s.rendered = renderings{} }
