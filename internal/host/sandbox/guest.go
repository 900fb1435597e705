package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

// A Guest is someone else, whose command gets only the variables that toolchains need, and does not see the usual files of credentials.
// Hiding files takes bubblewrap.
type Guest struct {
	// Env names more variables that it gets, and Hide holds more absolute paths that it does not see.
	Env, Hide []string
}

// harmless matches the variables that a guest gets whatever its language.
const harmless = `PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|TMPDIR|LANG|LANGUAGE|CI|NO_COLOR|(HTTPS?|NO|ALL)_PROXY|` +
	`\w+_CA_BUNDLE|LD_LIBRARY_PATH|XDG_CACHE_HOME|(LC|SSL_CERT)_\w*`

var (
	secret = regexp.MustCompile(`(?i)^[^=]*(token|secret|passw|credential|auth|key)|://[^/\s]*@`)

	credentialsInHome = strings.Fields(`.ssh .gnupg .netrc .git-credentials .gitconfig .pgpass .pg_service.conf
		.postgresql .pypirc .aws .azure .kube .docker .vault-token
		.config/darn .config/gh .config/glab-cli .config/gcloud .config/git .config/temporalio
		.cargo/credentials .cargo/credentials.toml .bash_history`)
	// Whoever reaches the sockets among these acts as the user.
	credentials = []string{"/run/secrets", "/run/credentials", "/run/user", "/run/postgresql", "/run/docker.sock"}
)

// inherited returns the variables that a command inherits. Without a guest, that is all but darn's own database and login.
func (o Options) inherited() []string {
	own := o.caches(func(c lang.Caches) []string { return []string{c.Harmless} })
	g, needed := o.Guest, regexp.MustCompile(`(?i)^(`+strings.Join(append(own, harmless), "|")+`)$`)
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "DARN_DATABASE" || strings.HasPrefix(name, "DARN_LOGIN_") ||
			g != nil && !slices.Contains(g.Env, name) && (!needed.MatchString(name) || secret.MatchString(entry))
	})
}

// masks returns bubblewrap's arguments that hide paths from a guest: those that go before the project is mounted, and after.
func (s *Sandbox) masks() (before, after []string) {
	if s.Guest == nil {
		return nil, nil
	}
	paths := slices.Concat(s.Guest.Hide, credentials, []string{os.Getenv("PGPASSFILE"), os.Getenv("SSH_AUTH_SOCK")})
	// The layers of other runs lie beside this one's.
	if others := filepath.Dir(s.scratch.dir); others != realPath(os.TempDir()) {
		paths = append(paths, others)
	}
	home, _ := os.UserHomeDir()
	for _, name := range credentialsInHome {
		paths = append(paths, filepath.Join(home, name))
	}
	for i := range paths {
		paths[i] = realPath(paths[i])
	}
	slices.Sort(paths)
	var hidden []string
	for _, path := range slices.Compact(paths) {
		info, err := os.Stat(path)
		inside := within(path, s.Project)
		if err != nil || path == s.Project ||
			!inside && slices.ContainsFunc(hidden, func(outer string) bool { return within(path, outer) }) {
			continue
		}
		mask := []string{"--tmpfs", path}
		if hidden = append(hidden, path); !info.IsDir() {
			mask = []string{"--dev-bind", os.DevNull, path}
		}
		if inside {
			after = append(after, mask...)
		} else {
			before = append(before, mask...)
		}
	}
	// git runs what its settings and hooks name, and darn runs git outside the view.
	if s.GitDir != "" && slices.Contains(s.Writable, s.Project) {
		after = append(after, "--ro-bind", s.GitDir, s.GitDir)
	}
	return before, after
}
