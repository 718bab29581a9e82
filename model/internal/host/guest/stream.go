package guest

import (
	"bytes"
	"io"
	"sync"
)

// stream is the body of a watch: a pipe whose writer never waits.
type stream struct {
	mu      sync.Mutex
	changed sync.Cond
	unread  bytes.Buffer
	ended   bool
	hangUp  func()
}

// newStream returns a stream that calls hangUp once, when its reader is done.
func newStream(hangUp func()) *stream {
	s := &stream{hangUp: sync.OnceFunc(hangUp)}
	s.changed.L = &s.mu
	return s
}

func (s *stream) write(data []byte, last bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.ended {
		s.unread.Write(data)
		s.ended = last
		s.changed.Broadcast()
	}
}

func (s *stream) Read(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.unread.Len() == 0 {
		if s.ended {
			return 0, io.EOF
		}
		s.changed.Wait()
	}
	return s.unread.Read(p)
}

func (s *stream) Close() error {
	s.abort()
	return nil
}

func (s *stream) abort() {
	s.write(nil, true)
	s.hangUp()
}
