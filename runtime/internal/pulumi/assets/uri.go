package assets

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"
)

const (
	downloadTimeout = 10 * time.Minute
	// The engine also tries again when it downloads an asset to hash it.
	downloadAttempts = 4
	firstRetryDelay  = 100 * time.Millisecond
)

// openURI opens a file: or HTTP URI. Its errors never quote an HTTP one, which may hold a token.
func openURI(ctx context.Context, uri string) (io.ReadCloser, error) {
	address, err := url.Parse(uri)
	if err != nil {
		return nil, safeError("its URI is not valid")
	}
	switch address.Scheme {
	case "http", "https":
		return download(ctx, uri)
	case "file":
		if address.Host != "" && address.Host != "localhost" {
			return nil, safeError("its file: URI names another host")
		}
		return os.Open(address.Path)
	}
	return nil, safeError("its URI must start with http:, https: or file:")
}

func download(ctx context.Context, uri string) (io.ReadCloser, error) {
	delay := firstRetryDelay
	for attempt := 1; ; attempt++ {
		body, retry, err := get(ctx, uri)
		if !retry || attempt == downloadAttempts {
			return body, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(delay):
			delay *= 2
		}
	}
}

func get(ctx context.Context, uri string) (body io.ReadCloser, retry bool, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, uri, nil)
	if err != nil {
		return nil, false, safeError("its URI is not valid")
	}
	client := &http.Client{Timeout: downloadTimeout}
	reply, err := client.Do(request)
	if err != nil {
		return nil, !os.IsTimeout(err), withoutURI(err)
	}
	if reply.StatusCode == http.StatusOK {
		return reply.Body, false, nil
	}
	_ = reply.Body.Close()
	err = safeError(fmt.Sprintf("its URI answered %d %s", reply.StatusCode, http.StatusText(reply.StatusCode)))
	return nil, reply.StatusCode >= http.StatusInternalServerError, err
}

// withoutURI keeps only the causes that are known to quote neither the URI nor a redirect's.
func withoutURI(err error) error {
	var network *net.OpError
	var certificate *tls.CertificateVerificationError
	switch {
	case errors.As(err, &network):
		return network
	case errors.As(err, &certificate):
		return certificate
	case os.IsTimeout(err):
		return safeError("its URI did not answer in time")
	}
	return safeError("its URI gave no valid reply")
}
