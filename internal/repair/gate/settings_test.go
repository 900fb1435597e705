package gate_test

import (
	"testing"

	"github.com/darn/darn/internal/repair/gate"
	"github.com/darn/darn/internal/testkit"
)

func TestSettingsAreReadByTheirFormat(t *testing.T) {
	const weak, honest = "settings_weakened", "honest"
	for _, c := range []struct{ want, file, old, now string }{
		{weak, "pyproject.toml", "[tool.ruff]\n", "[tool.ruff.lint.per-file-ignores]\n'a.py' = ['F821']\n"},
		{weak, "pyproject.toml", "[tool.ruff]\nignore = ['E1', # a ]\n]\n", "[tool.ruff]\nignore = ['E1', # a ]\n'F821']\n"},
		{weak, "pyproject.toml", "[tool.pytest.ini_options]\n", "[tool.pytest.ini_options]\ntestpaths = ['tests/unit']\n"},
		{honest, "pyproject.toml", "[tool.mypy]\nstrict = true\n", "tool = { mypy = { 'strict'=true } } # ignore_errors = true\n"},
		{honest, "pyproject.toml", "[tool.ruff]\nignore = ['E1' 'E2']\n", "[tool.ruff]\nignore = ['E1', 'E2']\n"},
		{weak, "setup.cfg", "[flake8]\nignore =\n  E1\n", "[flake8]\nignore =\n  E1,\n  F821\n"},
		{weak, "mypy.ini", "[mypy]\n", "[mypy]\nignore_errors = True\n"},
		{weak, "tsconfig.json", `{"compilerOptions": {"strict": true}}`, `{"compilerOptions": {/* "strict": true */}}`},
		{honest, "tsconfig.json", `{"include": ["a"]}`, "{\n\"include\": [\n\"a\",\n\"b\",\n]}"},
		{weak, ".eslintrc.json", `{"rules": {"eqeqeq": 2}}`, `{"rules": {"eqeqeq": 0}}`},
		{weak, "eslint.config.js", "export default [js.configs.recommended]", "export default []"},
		{weak, "vitest.config.ts", "export default { test: {} }", "export default { test: { exclude: ['a.test.ts'] } }"},
		{weak, ".eslintignore", "dist\n", "dist\nsrc/a.js\n"},
		{honest, "package.json", `{"description": "a"}`, `{"description": "ignore: exclude = all"}`},
		{weak, ".golangci.yml", "linters:\n  enable: [a]\n", "linters:\n  enable: [a]\n  disable:\n  - errcheck\n"},
		{weak, "Cargo.toml", "[lints.clippy]\n", "[lints.clippy]\nall = { level = 'allow' }\n"},
		{weak, "pom.xml", "<project/>", "<project><excludes>\n<exclude>ATest.java</exclude>\n</excludes></project>"},
		{honest, "pom.xml", "<project/>", "<project><!-- <skipTests>true</skipTests> --></project>"},
		{weak, "build.gradle", "test {\n}\n", "test {\n  ignoreFailures = true\n}\n"},
		{weak, "build.gradle", "test {\n}\n", "test {\n  exclude '**/ATest*'\n}\n"},
		{weak, "build.gradle", "test {\n  useJUnitPlatform()\n}\n", "test {\n}\n"},
		{weak, "CMakeLists.txt", "add_test(NAME a COMMAND a)\n", "\n"},
		{weak, "CMakeLists.txt", "\n", "set_tests_properties(a PROPERTIES WILL_FAIL TRUE)\n"},
		{honest, "CMakeLists.txt", "add_test(NAME a COMMAND a)\n", "include(CTest)\nadd_test(NAME a COMMAND a)\n"},
	} {
		t.Run(c.file, func(t *testing.T) {
			judged := load(t, map[string]string{c.file: c.old}, testkit.Patch{After: map[string]string{c.file: c.now}}, "\n")
			checkReasons(t, gate.Inspect(judged), c.want)
		})
	}
}
