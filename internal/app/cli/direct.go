package cli

import (
	"errors"
	"io"
	"net/http"
)

// direct carries requests to a handler in this process, with no socket. Replies stream, as large exports need.
type direct struct{ http.Handler }

func (d direct) RoundTrip(request *http.Request) (*http.Response, error) {
	served := request.Clone(request.Context())
	if served.RequestURI = request.URL.RequestURI(); served.Body == nil {
		served.Body = http.NoBody
	}
	body, pipe := io.Pipe()
	reply := &pipedReply{PipeWriter: pipe, response: &http.Response{Header: http.Header{}, Body: body, Request: request},
		begun: make(chan struct{})}
	go func() {
		defer func() {
			if recover() != nil { // how a handler aborts
				pipe.CloseWithError(errors.New("the reply broke off"))
			}
			reply.WriteHeader(http.StatusOK)
			pipe.CloseWithError(nil)
		}()
		d.ServeHTTP(reply, served)
	}()
	<-reply.begun
	if err := request.Context().Err(); err != nil {
		return nil, errors.Join(err, body.Close())
	}
	return reply.response, nil
}

type pipedReply struct {
	*io.PipeWriter
	response *http.Response
	begun    chan struct{}
}

func (r *pipedReply) Header() http.Header { return r.response.Header }

func (r *pipedReply) WriteHeader(status int) {
	if r.response.StatusCode == 0 {
		r.response.StatusCode, r.response.Status = status, http.StatusText(status)
		close(r.begun)
	}
}

func (r *pipedReply) Write(data []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	return r.PipeWriter.Write(data)
}
