package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/darn/darn/internal/base/id"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
)

// A Remote is a branch of one of the project's remotes. Nothing that is done with it touches HEAD, the index or the files.
type Remote struct {
	*Workspace
	Name, Branch string
}

var (
	repoInURL = regexp.MustCompile(`([\w-]+/[\w.-]+?)(\.git)?/?$`)
	login     = regexp.MustCompile(`://[^/@\s]+@`)
)

// Remote returns a branch, or for "" the one that is checked out if the remote has it, and else the remote's own.
func (w *Workspace) Remote(ctx context.Context, name, branch string) (Remote, error) {
	r := Remote{w, name, branch}
	if branch != "" {
		return r, nil
	}
	own := w.word(ctx, "symbolic-ref", "--quiet", "HEAD")
	out, err := r.talk(ctx, "ls-remote", "--symref", "--", name, "HEAD", cmp.Or(own, "HEAD"))
	if head, ok := strings.CutPrefix(out, "ref: refs/heads/"); own != "" && strings.Contains(out, "\t"+own+"\n") {
		r.Branch = strings.TrimPrefix(own, "refs/heads/")
	} else if r.Branch, _, _ = strings.Cut(head, "\t"); !ok {
		err = cmp.Or(err, errors.New(name+" has no default branch"))
	}
	return r, err
}

// Repo returns "owner/name" as the remote's address ends.
func (r Remote) Repo(ctx context.Context) string {
	if m := repoInURL.FindStringSubmatch(r.word(ctx, "remote", "get-url", "--", r.Name)); m != nil {
		return m[1]
	}
	return ""
}

// talk runs git, and keeps a login in the remote's address out of its error.
func (r Remote) talk(ctx context.Context, args ...string) (string, error) {
	out, err := r.git(ctx, nil, args...)
	if err != nil {
		return "", errors.New(login.ReplaceAllString(err.Error(), "://"))
	}
	return string(out), nil
}

// tip fetches a branch and returns its commit, or "" if the remote lacks it.
func (r Remote) tip(ctx context.Context, branch string) (string, error) {
	listed, err := r.talk(ctx, "ls-remote", "--", r.Name, "refs/heads/"+branch)
	if err != nil || listed == "" {
		return "", err
	}
	commit := strings.Fields(listed)[0]
	_, err = r.talk(ctx, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--refmap=", "--", r.Name, commit)
	return commit, err
}

// Has reports whether the remote has a branch.
func (r Remote) Has(ctx context.Context, branch string) (bool, error) {
	listed, err := r.talk(ctx, "ls-remote", "--", r.Name, "refs/heads/"+branch)
	return listed != "", err
}

// Withdraw deletes a branch of the remote, unless it has moved on from a commit.
func (r Remote) Withdraw(ctx context.Context, branch, commit string) error {
	_, err := r.talk(ctx, "push", "--quiet", "--force-with-lease=refs/heads/"+branch+":"+commit, "--", r.Name, ":refs/heads/"+branch)
	return err
}

// Message returns that of the branch's last commit.
func (r Remote) Message(ctx context.Context) (string, error) {
	commit, err := r.tip(ctx, r.Branch)
	if err != nil || commit == "" {
		return "", err
	}
	return r.talk(ctx, "show", "--no-patch", "--format=%B", commit)
}

// entry returns a file's mode and content in a commit. A file that is not there has nil.
func (r Remote) entry(ctx context.Context, commit, file string) (mode string, content []byte, err error) {
	mode = "100644"
	if words := strings.Fields(r.word(ctx, "--literal-pathspecs", "ls-tree", commit, "--", file)); len(words) > 2 {
		if mode = words[0]; !strings.HasPrefix(mode, "100") {
			return "", nil, fmt.Errorf("%s is no regular file in %s", file, r.Name)
		}
		content, err = r.git(ctx, nil, "cat-file", "blob", words[2])
		content = append([]byte{}, content...)
	}
	return mode, content, err
}

// Rebase returns changes as they are made to the branch's own files. It fails if they touch lines that differ there.
func (r Remote) Rebase(ctx context.Context, changes []patch.Change) (moved []patch.Change, err error) {
	base, err := r.tip(ctx, r.Branch)
	if err != nil || base == "" {
		return nil, cmp.Or(err, fmt.Errorf("%s has no branch %s", r.Name, r.Branch))
	}
	for _, c := range changes {
		_, there, err := r.entry(ctx, base, c.File)
		if err != nil {
			return nil, err
		}
		made, ok := c.Onto(there)
		if !ok {
			return nil, fmt.Errorf("the patch does not fit %s as it is in %s/%s; push or pull first", c.File, r.Name, r.Branch)
		}
		moved = append(moved, made)
	}
	return moved, nil
}

// Push commits the new content of some files on top of a branch, which is made from the
// remote's own if it is new, and returns the commit. It never forces, and adds none if the branch has that content.
func (r Remote) Push(ctx context.Context, branch, message string, changes []patch.Change) (string, error) {
	tip, err := r.tip(ctx, branch)
	parent := tip
	if err == nil && tip == "" {
		parent, err = r.tip(ctx, r.Branch)
	}
	if err != nil {
		return "", err
	}
	var files []byte
	for _, c := range changes {
		mode, there, err := r.entry(ctx, parent, c.File)
		switch {
		case err != nil:
			return "", err
		case source.Same(there, c.New):
		case c.New == nil:
			files = fmt.Appendf(files, "D \"%s\"\n", quoteForGit(c.File))
		default:
			files = fmt.Appendf(files, "M %s inline \"%s\"\ndata %d\n%s\n", mode, quoteForGit(c.File), len(c.New), c.New)
		}
	}
	if files == nil {
		return parent, nil
	}
	// A provider may build only the commits of people whom it knows.
	who, _, known := strings.Cut(r.word(ctx, "var", "GIT_COMMITTER_IDENT"), ">")
	if !known {
		who = "darn <darn@localhost"
	}
	ref := "refs/darn/" + id.New("push")
	defer r.word(context.WithoutCancel(ctx), "update-ref", "-d", ref)
	stream := fmt.Appendf(nil, "commit %s\nmark :1\ncommitter %s> now\ndata %d\n%s\nfrom %s\n%s\nget-mark :1\n",
		ref, who, len(message), message, parent, files)
	out, err := r.git(ctx, stream, "fast-import", "--quiet", "--date-format=now")
	if err != nil {
		return "", err
	}
	commit := string(bytes.TrimSpace(out))
	_, err = r.talk(ctx, "push", "--quiet", "--", r.Name, commit+":refs/heads/"+branch)
	return commit, err
}
