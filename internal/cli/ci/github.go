package ci

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

var (
	inMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	inProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotation returns the line that has GitHub's runner show a mark.
func (m Mark) Annotation() string {
	place := ""
	if m.File != "" {
		place = fmt.Sprintf(",file=%s,line=%d", inProperty.Replace(m.File), max(m.Line, 1))
	}
	level := "error"
	if m.Note {
		level = "notice"
	}
	return "::" + level + " title=" + inProperty.Replace(m.Title) + place + "::" + inMessage.Replace(m.Text)
}

// Base returns the branch to which a pull request may go from a workflow's run, or why none may. getenv has the runner's variables.
// The events that are left out may run a stranger's code with the right to write.
func Base(getenv func(string) string, payload []byte) (string, error) {
	var event struct {
		Pull struct {
			Head struct {
				Ref  string
				Repo struct {
					Name string `json:"full_name"`
				}
			}
		} `json:"pull_request"`
	}
	switch getenv("GITHUB_EVENT_NAME") {
	case "pull_request":
		head := &event.Pull.Head
		if json.Unmarshal(payload, &event) != nil || head.Ref == "" || head.Repo.Name != getenv("GITHUB_REPOSITORY") {
			return "", errors.New("nothing is pushed for a fork")
		}
		return head.Ref, nil
	case "push", "workflow_dispatch", "schedule":
		if branch, ok := strings.CutPrefix(getenv("GITHUB_REF"), "refs/heads/"); ok {
			return branch, nil
		}
		return "", errors.New("the run is not for a branch")
	}
	return "", errors.New("only push, pull_request, workflow_dispatch and schedule lead to one")
}
