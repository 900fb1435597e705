package tracker

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/deliver/service"
)

// pause keeps under GitHub's 80 writes a minute, which is the tightest limit of the three.
const pause = 800 * time.Millisecond

var (
	repository = regexp.MustCompile(`^[\w-]+/[\w.-]*\w[\w.-]*$`)
	project    = regexp.MustCompile(`^[\w-]+$`)
)

func client(name, base, authorization string) *service.Client {
	return &service.Client{
		Name: name, Base: strings.TrimSuffix(base, "/"),
		Header: http.Header{"Authorization": {strings.TrimSpace(authorization)}}, Pause: pause,
	}
}

// OpenGitHub returns a repository, with the token of the environment.
func OpenGitHub(repo string) (GitHub, error) {
	token := cmp.Or(os.Getenv("GITHUB_TOKEN"), os.Getenv("GH_TOKEN"))
	if token == "" || !repository.MatchString(repo) {
		return GitHub{}, errors.New("GitHub needs GITHUB_TOKEN, and a repository as owner/name")
	}
	return GitHub{client("GitHub", cmp.Or(os.Getenv("GITHUB_API_URL"), "https://api.github.com"), "Bearer "+token), repo}, nil
}

// Open returns a project of "github", "jira" or "linear", with the keys of the environment.
func Open(name, where string) (Tracker, error) {
	switch name {
	case "github":
		return OpenGitHub(where)
	case "jira":
		site, user, token := os.Getenv("JIRA_URL"), os.Getenv("JIRA_EMAIL"), strings.TrimSpace(os.Getenv("JIRA_API_TOKEN"))
		if site == "" || user == "" || token == "" || !project.MatchString(where) {
			return nil, errors.New("for Jira, set JIRA_URL, JIRA_EMAIL and JIRA_API_TOKEN, and name the project's key")
		}
		return Jira{client("Jira", site, "Basic "+base64.StdEncoding.EncodeToString([]byte(user+":"+token))), where}, nil
	case "linear":
		if os.Getenv("LINEAR_API_KEY") == "" || !project.MatchString(where) {
			return nil, errors.New("for Linear, set LINEAR_API_KEY, and name the team's id")
		}
		return Linear{
			client("Linear", cmp.Or(os.Getenv("LINEAR_API_URL"), "https://api.linear.app"), os.Getenv("LINEAR_API_KEY")),
			where,
		}, nil
	}
	return nil, fmt.Errorf("%q is none of github, jira and linear", name)
}
