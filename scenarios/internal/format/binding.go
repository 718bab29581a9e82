package format

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/spec"
)

const bindingExample = "a host port such as 53/UDP or 10.0.0.1:80/TCP"

var bindingValue = codec.Scalar(bindingExample, codec.AnyText, parseBinding, writeBinding)

// parseBinding reads [ADDRESS:]PORT[/PROTOCOL]. As upstream, the address is any text.
func parseBinding(text string) (spec.HostBinding, error) {
	colon := strings.LastIndex(text, ":")
	number, word, given := strings.Cut(text[colon+1:], "/")
	port, err := strconv.ParseUint(number, 10, 16)
	if err != nil || port == 0 {
		return spec.HostBinding{}, fmt.Errorf("%s is not %s", phrase.Quote(text), bindingExample)
	}
	protocol := spec.TCP
	if given {
		protocol, err = phrase.ParseKeyword("protocol", word, []spec.Protocol{spec.TCP, spec.UDP, spec.SCTP})
	}
	return spec.NewHostBinding(text[:max(colon, 0)], int32(port), protocol), err
}

func writeBinding(b spec.HostBinding) string {
	text := fmt.Sprintf("%d/%s", b.Port, b.Protocol)
	if b.Address != "" {
		text = b.Address + ":" + text
	}
	return codec.FlowText(text)
}
