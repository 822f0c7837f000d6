package client

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"

	"github.com/tfadapt/tfadapt/internal/providerfile"
)

// logger passes on a provider's lines at or above one level.
type logger struct {
	level hclog.Level
	json  bool
	line  func(string)
}

// newLogger reads the level as Terraform does: JSON and any unknown word mean trace.
func newLogger(o Options) logger {
	l := logger{level: hclog.LevelFromString(o.LogLevel), json: strings.EqualFold(o.LogLevel, "json"), line: o.Log}
	if o.LogLevel == "" || o.Log == nil {
		l.level = hclog.Off
	} else if l.level == hclog.NoLevel {
		l.level = hclog.Trace
	}
	return l
}

// environ is the environment for a provider that goes by any of names.
//
// With no setting, each of its loggers writes at trace. Those under TF_LOG_SDK take its level, but skip the work of
// building an entry only when their own variable says so. The provider's own logger reads only
// TF_LOG_PROVIDER_<NAME>, where NAME is PROVIDER if an SDKv2 provider gives no address. TF_LOG makes SDKv2 dump HTTP traffic.
func (l logger) environ(base []string, names ...string) []string {
	if base == nil {
		base = os.Environ()
	}
	keys := []string{"TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK", "TF_LOG_SDK_MUX", "TF_LOG_SDK_HELPER_SCHEMA"}
	for _, name := range append(names, "provider") {
		keys = append(keys, "TF_LOG_PROVIDER_"+providerfile.EnvName(name))
	}
	level := strings.ToUpper(l.level.String())
	var ours []string
	for _, key := range keys {
		ours = append(ours, key+"="+level)
	}
	// Of two entries for one variable the later counts. While logging is on, the user's finer settings stand.
	if l.level == hclog.Off {
		return slices.Concat(base, ours, []string{"TF_LOG="})
	}
	return slices.Concat(ours, base, []string{"TF_LOG=" + level})
}

func (l logger) print(level hclog.Level, line []byte) {
	switch {
	case l.level == hclog.Off || level != hclog.NoLevel && level < l.level:
	case l.json:
		l.line(string(line))
	default:
		l.line(readable(line))
	}
}

// levelOf finds a line's level, in hclog's JSON or as a [TAG] after at most a timestamp, without parsing the line.
func levelOf(line []byte) hclog.Level {
	opening, closing, head := "[", "]", line[:min(len(line), 48)]
	if bytes.HasPrefix(line, []byte(`{"@`)) {
		opening = `"@level":"`
		closing = `"`
		head = line
	}
	_, head, _ = bytes.Cut(head, []byte(opening))
	head, _, _ = bytes.Cut(head, []byte(closing))
	return hclog.LevelFromString(string(head))
}

// readable turns a line of hclog's JSON into text, and leaves any other as it is.
func readable(line []byte) string {
	var entry map[string]json.RawMessage
	var message string
	if json.Unmarshal(line, &entry) != nil || json.Unmarshal(entry["@message"], &message) != nil {
		return string(line)
	}
	out := fmt.Appendf(nil, "[%s] %s", strings.ToUpper(levelOf(line).String()), message)
	for _, key := range slices.Sorted(maps.Keys(entry)) {
		if !strings.HasPrefix(key, "@") && key != "timestamp" {
			out = fmt.Appendf(out, " %s=%s", key, entry[key])
		}
	}
	return string(out)
}
