package rest

import (
	"net/http"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// token answers a kubelet that fills a projected volume. Nothing checks a token here,
// and no controller makes service accounts, so the account need not exist.
func (s *Server) token(r *Request) (Response, error) {
	request := &authenticationv1.TokenRequest{}
	err := decodeJSON(r.body, request)
	if err != nil {
		return Response{}, badRequest(err)
	}
	fill(&request.Spec.ExpirationSeconds, new(int64(time.Hour/time.Second)))
	request.SetGroupVersionKind(authenticationv1.SchemeGroupVersion.WithKind("TokenRequest"))
	request.Namespace, request.Name, request.CreationTimestamp = r.Ref.Namespace, r.Ref.Name, s.now()
	request.Status = authenticationv1.TokenRequestStatus{
		Token:               "simulated",
		ExpirationTimestamp: metav1.NewTime(s.now().Add(time.Duration(*request.Spec.ExpirationSeconds) * time.Second)),
	}
	return Response{Code: http.StatusCreated, Body: encode(request)}, nil
}
