package assets

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
)

// safeError quotes nothing of an asset, so it can be shown for a secret one.
type safeError string

func (e safeError) Error() string { return string(e) }

func tempDirError(err error) error {
	return safeError(fmt.Sprintf("the temporary folder %s cannot be used (%s); set TMPDIR to a writable folder", os.TempDir(), safeText(err)))
}

// safeText returns the part of an error that holds no path, address or name.
func safeText(err error) string {
	var safe safeError
	if errors.As(err, &safe) {
		return safe.Error()
	}
	var errno syscall.Errno
	if errors.As(err, &errno) {
		return errno.Error()
	}
	return "the cause is not shown, since it may hold a secret"
}

func explain(ctx context.Context, err error, secret bool) string {
	const prefix = "cannot write the asset to a file: "
	switch {
	case ctx.Err() != nil:
		return prefix + context.Cause(ctx).Error()
	case secret:
		return prefix + safeText(err)
	}
	return prefix + err.Error()
}
