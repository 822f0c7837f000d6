package client

import (
	"bytes"
	"context"
	"errors"
	"log"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"google.golang.org/grpc/status"
)

// eachKind runs a test of what a child process and a linked provider must do alike.
func eachKind(t *testing.T, test func(*testing.T, Source)) {
	t.Run("binary", func(t *testing.T) { test(t, fake("stunt")) })
	t.Run("linked", func(t *testing.T) { test(t, Linked6(newStunt)) })
}

func TestAPanicIsReportedFromItsStart(t *testing.T) {
	t.Setenv("GOTRACEBACK", "all")
	eachKind(t, func(t *testing.T, source Source) {
		_, err := perform(t.Context(), open(t, source, Options{}), "panic out of widgets")
		wantError(t, err, "panic", ": out of widgets\n", "stunt.CallFunction")
		if len(err.Error()) > 2*maxKept {
			t.Errorf("the message has %d bytes", len(err.Error()))
		}
	})
}

func TestStopCancelsOnlyCallsInFlight(t *testing.T) {
	eachKind(t, func(t *testing.T, source Source) {
		c := open(t, source, Options{})
		result := make(chan string)
		go func() {
			reply, _ := perform(t.Context(), c, "wait")
			result <- reply
		}()
		mustPerform(t, c, "await")
		_, err := c.StopProvider(t.Context(), &tf.StopProviderRequest{})
		must(t, err)
		if got := <-result + " " + mustPerform(t, c, "alive"); got != "stopped <nil>" {
			t.Errorf("got %q", got)
		}
	})
}

func TestErrors(t *testing.T) {
	eachKind(t, func(t *testing.T, source Source) {
		c := open(t, source, Options{})
		_, err := perform(t.Context(), c, "fail no luck")
		if _, isStatus := status.FromError(err); isStatus || err.Error() != "CallFunction: no luck" {
			t.Errorf("got %#v", err)
		}
		stream, err := c.ListResource(t.Context(), &tf.ListResourceRequest{})
		must(t, err)
		events := slices.Collect(stream.Results)
		if len(events) != 1 || !strings.Contains(events[0].Diagnostics[0].Summary, "does not implement ListResource") {
			t.Errorf("got %v", events)
		}
	})
}

func TestACancelledCallGivesTheCause(t *testing.T) {
	c, cause := open(t, fake("stunt"), Options{}), errors.New("out of time")
	ctx, cancel := context.WithCancelCause(t.Context())
	go func() {
		_, _ = perform(ctx, c, "await")
		cancel(cause)
	}()
	if _, err := perform(ctx, c, "wait"); !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
}

func TestLogging(t *testing.T) {
	all := []string{"fine detail", "standard detail", "structured", "standard warning", "untagged"}
	eachKind(t, func(t *testing.T, source Source) {
		for level, want := range map[string][]string{"": nil, "off": nil, "INFO": all[2:], "warn": all[3:], "1": all} {
			var mu sync.Mutex
			var logged string
			c := open(t, source, Options{Name: "my-fake", Package: "fake", LogLevel: level, Log: func(line string) {
				mu.Lock()
				defer mu.Unlock()
				logged += line + "\n"
			}})
			mustPerform(t, c, "log")
			c.Close()
			mu.Lock()
			got := slices.DeleteFunc(slices.Clone(all), func(line string) bool { return !strings.Contains(logged, line) })
			if !slices.Equal(got, want) || strings.Contains(logged, "@message") || level == "INFO" && !strings.Contains(logged, "key=1") {
				t.Errorf("at level %q, want %q in:\n%s", level, want, logged)
			}
			mu.Unlock()
		}
	})
}

// Filtering would hide a provider that still pays for its logging, so this reads what the process really writes.
func TestWithLoggingOffTheProviderWritesNoEntries(t *testing.T) {
	t.Setenv("TF_LOG_SDK", "trace")
	dir := t.TempDir()
	script := writeFile(t, dir, "terraform-provider-my-fake", "#!/bin/sh\nFAKE=stunt exec '"+os.Args[0]+"' 2>'"+dir+"/stderr'", 0o755)
	c := open(t, Binary(script), Options{})
	mustPerform(t, c, "log")
	c.Close()
	written, err := os.ReadFile(dir + "/stderr")
	must(t, err)
	if !bytes.Contains(written, []byte("untagged")) || bytes.Contains(written, []byte("@module")) {
		t.Errorf("got:\n%s", written)
	}
}

func TestLinkedLeavesAProgramItsOwnLog(t *testing.T) {
	var own bytes.Buffer
	defer log.SetOutput(log.Writer())
	log.SetOutput(&own)
	c := open(t, Linked6(newStunt), Options{})
	mustPerform(t, c, "log")
	c.Close()
	log.Print("[INFO] afterwards")
	if got := own.String(); strings.Contains(got, "standard") || !strings.Contains(got, "untagged") || !strings.Contains(got, "afterwards") {
		t.Errorf("got:\n%s", got)
	}
}

func TestLinkedFaults(t *testing.T) {
	_, err := Linked6(func() tf.ProviderServer { panic("bad schema") })(t.Context(), Options{})
	wantError(t, err, "starting: the provider panicked: bad schema")
	c := open(t, Linked6(newStunt), Options{})
	_, err = perform(t.Context(), c, "nothing")
	wantError(t, err, "gave no reply")
	if _, err := c.PlanAction(t.Context(), &tf.PlanActionRequest{}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkLaunch(b *testing.B) {
	for b.Loop() {
		c := open(b, fake("stunt"), Options{Name: "my-fake"})
		mustPerform(b, c, "pid")
		b.StopTimer()
		c.Close()
		b.StartTimer()
	}
}

func BenchmarkCall(b *testing.B) {
	c := open(b, fake("stunt"), Options{Name: "my-fake"})
	b.ReportAllocs()
	for b.Loop() {
		mustPerform(b, c, "pid")
	}
}
