package repo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"strings"

	"github.com/tfadapt/tfadapt/gen"
)

// DiffBase reports what changes for users from a commit to the files as they are now.
func (r *Repo) DiffBase(ctx context.Context, ref string) (*gen.Report, error) {
	out, err := git(ctx, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("--base: %q is not a commit of this clone; if the clone is shallow, fetch more of it (%w)", ref, err)
	}
	commit := strings.TrimSpace(string(out))
	read := func(name string) (file gen.File, err error) {
		file.Name = name
		listed, err := git(ctx, "--literal-pathspecs", "ls-tree", commit, "--", name)
		if err != nil {
			return file, err
		}
		if len(listed) == 0 {
			return file, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
		}
		// The filters are those of a checkout, such as Git LFS for a large dump.
		file.Data, err = git(ctx, "cat-file", "--filters", commit+":./"+name)
		return file, err
	}
	base, err := open(read)
	if errors.Is(err, ErrNoRepo) {
		base, err = &Repo{}, nil
	} else if err == nil {
		base.Input.Dump, err = read(base.Dump)
	}
	if err != nil {
		return nil, fmt.Errorf("at %s: %w", ref, err)
	}
	if err := r.LoadDump(); err != nil {
		return nil, err
	}
	return gen.Compare(base.Input, r.Input)
}

func git(ctx context.Context, args ...string) ([]byte, error) {
	out, err := exec.CommandContext(ctx, "git", args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("git: %s", bytes.TrimSpace(exit.Stderr))
	}
	return out, err
}
