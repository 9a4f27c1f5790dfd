package access

import (
	"time"

	"k8s.io/apimachinery/pkg/labels"
)

// Stream is the log of one container of a pod, or of a host.
type Stream struct {
	Host                      string
	Namespace, Pod, Container string
	Labels                    labels.Set
	// Live is true while a pod's container runs and its log is being read. Only then does silence mean anything.
	Live bool
	// Began is the time of the stream's first line, even if that is not in Lines.
	Began time.Time
	Lines []Line
}

// Source names the stream in evidence.
func (s Stream) Source() string {
	if s.Host != "" {
		return "host/" + s.Host
	}
	return "pod/" + s.Pod + "/" + s.Container
}

// Line is one line of a log.
type Line struct {
	At   time.Time
	Text string
}
