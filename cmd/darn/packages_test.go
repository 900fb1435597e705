package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/darn/darn/internal/testkit"
)

func TestTheWheelAndTheNpmPackageInstallAndRepair(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "python3", "uv", "npm")
	script, _ := filepath.Abs("../../tools/packages.py")
	dir := testkit.Project(t, map[string]string{"files/README.md": "", "files/LICENSE": "", "files/THIRD_PARTY_LICENSES": ""})
	testkit.Shell(t, dir, `cp "$(command -v darn)" files && python3 `+script+` files 1.2.3-rc.1 `+runtime.GOOS+" "+runtime.GOARCH+` .
		uv venv -q env && uv pip install -q --no-cache --no-index -p env darn_cli-1.2.3rc1-*.whl
		npm install --silent --offline --cache cache --global --prefix global ./darn_1.2.3-rc.1_*.npm.tgz`)
	for _, program := range []string{"/env/bin/darn", "/global/bin/darn"} {
		project := testkit.Project(t, shop())
		testkit.Shell(t, project, "DARN_HOME="+t.TempDir()+" "+dir+program+" fix "+testCart)
		if testkit.Read(t, project, "cart.js") != soundCart {
			t.Error(program)
		}
	}
}

// The scripts work under DPKG_ROOT, with a stand-in for AppArmor's parser.
func TestTheDebLoadsAProfileOnlyWhereAppArmorNeedsOne(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "sh")
	for abi, needed := range map[string]bool{"4.0": true, "3.0": false} {
		root := testkit.Project(t, map[string]string{
			"etc/apparmor.d/abi/" + abi: "", "log": "", "usr/bin/apparmor_parser": "#!/bin/sh\necho \"$1\" >>\"$DPKG_ROOT/log\"\n",
		})
		env := map[string]string{"DPKG_ROOT": root, "PATH": root + "/usr/bin:" + os.Getenv("PATH")}
		testkit.Shell(t, root, `cp "$(command -v darn)" usr/bin`)
		out, passed := runScript(t, "../../tools/deb", "./postinst configure; cat $DPKG_ROOT/etc/apparmor.d/darn || true; ./postrm remove", env)
		_, gone := os.Stat(root + "/etc/apparmor.d/darn")
		if !passed || gone == nil || strings.Contains(out, `profile darn "`+root+`/usr/bin/darn"`) != needed ||
			(testkit.Read(t, root, "log") == "--replace\n--remove\n") != needed {
			t.Errorf("%s: %s", abi, out)
		}
	}
}
