package fetch

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/tfadapt/tfadapt/gen/internal/cliconfig"
)

const (
	maxDocument  = 32 << 20
	maxRedirects = 10
	tries        = 4
	// maxSilence is how long a server may send nothing. A whole download has no limit.
	maxSilence = 30 * time.Second
)

var (
	errNotFound = errors.New("404 Not Found")
	errSilent   = fmt.Errorf("the server sent nothing for %s", maxSilence)
	errNoTLS    = errors.New("a registry or mirror must be reached by https")
)

// client makes requests. Its errors name a URL without its query, which may be a signature, and never quote a reply.
type client struct {
	config *cliconfig.Config
	log    Log
	base   http.RoundTripper
	// firstWait is the time before the first retry.
	firstWait time.Duration
}

// A request is one GET.
type request struct {
	url *url.URL
	// isAPI marks a call of the registry or mirror protocol. Only those carry a token, and they need TLS throughout.
	isAPI bool
	limit int64
	// read takes the reply, anew for each try. The size is negative if it is not known.
	read func(body io.Reader, size int64) error
}

// getJSON calls an API. It returns the URL that answered, to which the URLs in the reply are relative.
func getJSON[Reply any](ctx context.Context, c *client, u *url.URL) (reply Reply, base *url.URL, err error) {
	data, base, err := c.getBytes(ctx, u, true)
	if err == nil && json.Unmarshal(data, &reply) != nil {
		err = fmt.Errorf("%s: the reply is not the JSON that the protocol asks for; check the address, and any proxy", display(u))
	}
	return reply, base, err
}

func (c *client) getBytes(ctx context.Context, u *url.URL, isAPI bool) ([]byte, *url.URL, error) {
	var data bytes.Buffer
	base, err := c.get(ctx, request{url: u, isAPI: isAPI, limit: maxDocument, read: func(body io.Reader, _ int64) error {
		data.Reset()
		_, err := data.ReadFrom(body)
		return err
	}})
	return data.Bytes(), base, err
}

// download saves an archive.
func (c *client) download(ctx context.Context, u *url.URL, path, what string) error {
	_, err := c.get(ctx, request{url: u, limit: maxArchive, read: func(body io.Reader, size int64) error {
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		meter := &meter{progress: Progress{What: what, Total: size}, report: c.log.Progress}
		meter.report(meter.progress)
		_, err = io.Copy(io.MultiWriter(file, meter), body)
		meter.progress.Ended = true
		meter.report(meter.progress)
		return cmp.Or(err, file.Close())
	}})
	return err
}

// meter reports the bytes that pass.
type meter struct {
	progress Progress
	report   func(Progress)
}

func (m *meter) Write(data []byte) (int, error) {
	m.progress.Done += int64(len(data))
	m.report(m.progress)
	return len(data), nil
}

func (c *client) get(ctx context.Context, r request) (base *url.URL, err error) {
	var token string
	if r.isAPI {
		if token, err = c.config.Token(ctx, r.url.Host); err != nil {
			return nil, err
		}
	}
	wait := backoff.NewExponentialBackOff()
	wait.InitialInterval = c.firstWait
	base, err = backoff.Retry(ctx, func() (*url.URL, error) { return r.try(ctx, c.base, token) },
		backoff.WithBackOff(wait), backoff.WithMaxTries(tries), backoff.WithMaxElapsedTime(0))
	if err = cmp.Or(context.Cause(ctx), err); err == nil {
		return base, nil
	}
	if token != "" && strings.Contains(err.Error(), token) { // net/http quotes some malformed replies.
		err = errors.New(strings.ReplaceAll(err.Error(), token, "[token]"))
	}
	return nil, fmt.Errorf("%s: %w", display(r.url), err)
}

func (r request) try(ctx context.Context, base http.RoundTripper, token string) (*url.URL, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(maxSilence, func() { cancel(errSilent) })
	defer silence.Stop()

	get, err := http.NewRequestWithContext(ctx, http.MethodGet, r.url.String(), nil)
	if err != nil {
		return nil, backoff.Permanent(withoutURL(err))
	}
	response, err := (&http.Client{Transport: transport{r, base, token}, CheckRedirect: checkRedirect}).Do(get)
	if err != nil {
		return nil, classify(cmp.Or(context.Cause(ctx), withoutURL(err)))
	}
	defer response.Body.Close()
	if err := r.checkStatus(response, token != ""); err != nil {
		return nil, err
	}
	if response.ContentLength > r.limit {
		return nil, classify(&http.MaxBytesError{Limit: r.limit})
	}
	body := io.TeeReader(http.MaxBytesReader(nil, response.Body, r.limit), watchdog{silence})
	if err := r.read(body, response.ContentLength); err != nil {
		return nil, classify(cmp.Or(context.Cause(ctx), err))
	}
	return response.Request.URL, nil
}

// watchdog puts a timer off whenever bytes pass.
type watchdog struct{ *time.Timer }

func (w watchdog) Write(data []byte) (int, error) {
	w.Reset(maxSilence)
	return len(data), nil
}

// transport adds the token to each request for its own host and port. The client's own rule for redirects would
// pass it on to other ports and to subdomains.
type transport struct {
	request
	base  http.RoundTripper
	token string
}

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if t.isAPI && r.URL.Scheme != "https" {
		return nil, backoff.Permanent(errNoTLS)
	}
	r = r.Clone(r.Context())
	r.Header.Set("User-Agent", "tfadapt")
	r.Header.Del("Referer") // It would carry a signed URL's query.
	if t.token != "" && strings.EqualFold(r.URL.Host, t.url.Host) {
		r.Header.Set("Authorization", "Bearer "+t.token)
	}
	return t.base.RoundTrip(r)
}

func checkRedirect(_ *http.Request, via []*http.Request) error {
	if len(via) >= maxRedirects {
		return backoff.Permanent(fmt.Errorf("more than %d redirects", maxRedirects))
	}
	return nil
}

func (r request) checkStatus(response *http.Response, hasToken bool) error {
	code := response.StatusCode
	status := fmt.Errorf("%d %s", code, http.StatusText(code))
	refused := r.isAPI && (code == http.StatusUnauthorized || code == http.StatusForbidden)
	switch {
	case code == http.StatusOK:
		return nil
	case code == http.StatusNotFound && r.isAPI:
		return backoff.Permanent(errNotFound)
	case code == http.StatusTooManyRequests || code >= http.StatusInternalServerError:
		return status
	case refused && hasToken:
		status = fmt.Errorf("%w: the token for %s was refused; check that it is current and may read this provider", status, r.url.Host)
	case refused:
		status = fmt.Errorf("%w: give a token for %s in a credentials block or in %s", status, r.url.Host, cliconfig.TokenVariable(r.url.Host))
	}
	return backoff.Permanent(status)
}

// classify marks the errors that another try would not mend.
func classify(err error) error {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return backoff.Permanent(fmt.Errorf("the file is larger than the limit of %d MiB", tooLarge.Limit>>20))
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return backoff.Permanent(fmt.Errorf("%w; if the certificate is your own, add it to the system's, or name it in SSL_CERT_FILE", err))
	}
	if _, isLocal := errors.AsType[*fs.PathError](err); isLocal {
		return backoff.Permanent(err)
	}
	return err
}

func withoutURL(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	return err
}

func display(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// resolve returns the URL that a reply gives, which may be relative.
func resolve(base *url.URL, field, reference string) (*url.URL, error) {
	u, err := base.Parse(reference)
	if err != nil || reference == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, fmt.Errorf("%s: the reply has no valid %s", display(base), field)
	}
	return u, nil
}
