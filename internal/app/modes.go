package app

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/regexp"
)

// The modes of delivery.
const modeLocal, modeVM, modePull, modeProvider = "local", "local-vm", "github-pr", "provider-redeploy"

// Delivering says how a fix reaches an app. Each mode reads only its own settings.
type Delivering struct {
	// Mode is "local", the default, "local-vm", "github-pr" or "provider-redeploy".
	Mode string `json:"mode"`
	// Health is the address or the path that answers 200 while the app is well; by default the app's URL.
	Health string `json:"health,omitempty"`
	// Wait is how many seconds it may take to be well; by default 60, and 600 for a provider.
	Wait int `json:"wait,omitempty"`

	// VM is a domain of libvirt. With AgentSocket, the guest agent is reached there instead.
	VM          string `json:"vm,omitempty"`
	AgentSocket string `json:"agent_socket,omitempty"`
	// Slug is by default the app's name. VMRoot is by default /opt/of-apps/<slug>, and Unit of-app-<slug>.service.
	Slug   string `json:"slug,omitempty"`
	VMRoot string `json:"vm_root,omitempty"`
	Unit   string `json:"unit,omitempty"`

	// Remote is by default origin. Branch is the base of a pull request, or what the provider builds.
	Remote string `json:"remote,omitempty"`
	Branch string `json:"branch,omitempty"`
	// Repo is "owner/name" on GitHub; by default as the remote's address ends.
	Repo string `json:"repo,omitempty"`
	// DeployHook is a secret. Add and Apps give it back hidden.
	DeployHook string `json:"deploy_hook,omitempty"`
	// VersionURL answers with the commit that is live. Without it, a change is live once its finding is gone.
	VersionURL string `json:"version_url,omitempty"`
}

var plainName = regexp.MustCompile(`^(\w[\w@./-]*)?$`)

// checkMode refuses a mode that lacks a setting, and a setting that cannot be used.
func (app App) checkMode() error {
	isAddress := func(text string) bool {
		u, err := url.Parse(text)
		return text == "" || err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
	}
	_, badHealth := url.Parse(app.Health)
	watched := app.URL != "" || app.Health != "" && isAddress(app.Health)
	for _, rule := range []struct {
		ok    bool
		needs string
	}{
		{
			slices.Contains([]string{modeLocal, modeVM, modePull, modeProvider}, app.Mode),
			"--mode is local, local-vm, github-pr or provider-redeploy",
		},
		{app.Mode != modeVM || app.VM+app.AgentSocket != "" && watched, "local-vm needs --vm or --agent-socket, and --url"},
		{
			app.Mode != modeProvider || app.DeployHook != "" && app.URL != "" && app.Branch != "",
			"provider-redeploy needs --deploy-hook, --branch and --url",
		},
		{
			isAddress(app.DeployHook) && isAddress(app.VersionURL) && badHealth == nil,
			"--deploy-hook and --version-url take an address with http:// or https://, and --health also a path",
		},
		{app.Slug == "" || isAppName(app.Slug), "--slug takes letters, digits, - and _"},
		{
			plainName.MatchString(app.Unit) && plainName.MatchString(app.Remote) && plainName.MatchString(app.Branch),
			"--unit, --remote and --branch take a plain name",
		},
		{app.VMRoot == "" || path.IsAbs(app.VMRoot), "--vm-root takes an absolute path"},
		{0 <= app.Wait && app.Wait <= 3600, "--wait takes 1 to 3600 seconds"},
	} {
		if !rule.ok {
			return Refuse("usage", rule.needs+".", "The app's settings for delivery cannot be used.")
		}
	}
	return nil
}

func (app App) wait() time.Duration {
	return time.Duration(cmp.Or(app.Wait, map[string]int{modeProvider: 600}[app.Mode], 60)) * time.Second
}

// healthAt returns the address of the health check, for the app at an address.
func (app App) healthAt(address string) string {
	base, _ := url.Parse(address) // both have been checked
	health, _ := base.Parse(app.Health)
	return health.String()
}

// shown returns the app without its secret.
func (app App) shown() App {
	if app.DeployHook != "" {
		app.DeployHook = "(hidden)"
	}
	return app
}
