package redact

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/darn/darn/internal/testkit"
)

const (
	random = "Lq8Zk2Xw9Rt5Yb7Nc1Vd4Hs6" + "JpAAb3Cc4Dd5Ee6Ff7Gg8Hh90GaEuIo4Tz"
	odd    = `p@ss w/"rd"&<é>?`
	github = "ghp_" + "x7Kq2mVb9TzL4wRn8YcD1sHf6JgA3eUp5NoB"
)

func inProject(t *testing.T) *Redactor {
	t.Helper()
	root := testkit.Project(t, map[string]string{
		".env": "\ufeffexport DB_PASSWORD=\"hunter 22\" # " +
			"old\r\nNAME=production\r\nPORT=5432\r\nPOSTGRES_PASSWORD=postgres\n",
		"svc/api/.env.local": "MAIL_PASSWORD=correct-horse-battery\nSTRIPE=q7Hd02LmZx81KfPw\n" +
			"EMPTY_TOKEN=\nHOST=api.staging.example.com\n",
		"config/db.yml":        "db:\n  password: swordfish\n  user: shop\nenv:\n  - name: CACHE_PASSWORD\n    value: blue-whale-77\n",
		"app.properties":       "spring.datasource.password=tigerlily\nadmin.password=webshop1\n",
		"settings.py":          "SMTP_PASSWORD = 'Tr0ub4dor&3'\nlogin(password='invalid')\ntoken = 'identifier'\n",
		"webshop1/__init__.py": "",
	})
	return New([]string{
		"SHOP_API_TOKEN=tok-" + "8f3kq", "AWS_SECRET_ACCESS_KEY=/K7MDENG" + "bPxRfiCYmadeUP",
		"BANK_PASSWORD=839201748392", "CARD_PIN=493817",
		"SESSION_SECRET=" + random, "ODD_PASSWORD=" + odd, "VAULT_PASSWORD=success",
		"DATABASE_URL=postgres://shop:s3cr3tpw@localhost:5432/shop",
		"HOME=/home/someone", "SSH_PRIVATE_KEY=/home/key", "PWD=/tmp/x8f3k2m9q1z7", "MAX_TOKENS=100000", "TOKEN_TTL=604800",
		"TOKEN_URL=https://login.example.com/oauth/token", "TOKENIZERS_PARALLELISM=false", "GOPRIVATE=github.com/acme",
	}, root)
}

func TestSecretsAreHidden(t *testing.T) {
	r := inProject(t)
	// Each text has its secrets between « and ».
	for _, text := range []string{
		"«tok-8f3kq» «hunter 22» «/K7MDENG" + "bPxRfiCYmadeUP» «839201748392» pin «493817».",
		"«correct-horse-battery» «q7Hd02LmZx81KfPw» «blue-whale-77» «Tr0ub4dor&3» «tigerlily» «s3cr3tpw»",
		"it is '«success»'",
		"assert '«Lq8Zk2Xw9Rt5»...«0GaEuIo4Tz»' == 'connected'",
		"'«Lq8Z»[49 chars]«Io4Tz»' != '«correct-h»...«battery»'",
		"E   - «" + random[20:45] + "»\nE   + «" + random[45:] + "»\nexpected:<«" + random[:9] + "»[«" + random[9:] + "»]>",
		"   password: «swordfish»\n",
		"admin.password=«webshop1»",
		`PASSWORD = "«letmein»"`, `db_pass: str = '«open sesame»'`, `{"password": "«abc1»", "user": "shop"}`,
		`{\"password\": \"«n0tThis»\"}`,
		`const dbPassword = "«Winter2024»";`, `password := "«gopher99»"`, `#define PASSWORD "«c0ffee42»"`,
		`os.getenv("DB_PASSWORD", "«fallback9»")`,
		"  password: «hunter2»", "mysql --password=«dolphin» shop", "Server=db;Password=«penguin»;", "GET /?user=a&password=«walrus»",
		"redis://:«abc»@cache:6379", "amqp://guest:«p@55word»@mq/", "Authorization: Bearer «a8Fk29xLq0Zp»", "«" + github + "»",
	} {
		want := regexp.MustCompile(`«[^»]*»`).ReplaceAllString(text, "#")
		got := r.Text(strings.NewReplacer("«", "", "»", "").Replace(text))
		if mark.ReplaceAllString(got, "#") != want {
			t.Errorf("%s\ngives %s", text, got)
		}
		if again := r.Text(got); again != got {
			t.Errorf("%s\nthen gives %s", got, again)
		}
	}
}

func TestOrdinaryTextStays(t *testing.T) {
	r := inProject(t)
	for _, text := range []string{
		"production /home/someone /home/key PWD=/tmp/x8f3k2m9q1z7 OLDPWD=/nowhere/a9s8d7f6g5",
		"localhost:5432 100000 604800 false github.com/acme",
		"https://login.example.com/oauth/token api.staging.example.com", "postgres is down: /var/lib/postgres/data",
		"webshop1/__init__.py:3",
		"SyntaxError: invalid syntax, expected identifier", "success", "successful tests/success.py on_success",
		"the correct horse... a battery", "14938170",
		"api_key = settings.api_key", "password = get_password(user)", "def login(password: str, token: Token):",
		"password: req.body.password,",
		"login(user, password=password)", "password = password2", "password: ${DB_PASSWORD}", `password = os.environ["DB_PASSWORD"]`,
		`print("password: " + password + "!")`, `fields = ["password", "username"]`, `"password": "Enter your password"`,
		`token = "left_paren"`,
		"Unexpected token 'export'", "KeyError: 'password'", "FAILED test_auth.py::test_password - assert 401 == 200",
		"--- PASS: TestLogin2 (0.00s)",
		"PASS src/cart2.test.js", "pass: 1234", "postgres://user:${PASSWORD}@db", "secret: Buffer", "the password must have 8 characters",
	} {
		if got := r.Text(text); got != text {
			t.Errorf("%s\ngives %s", text, got)
		}
	}
}

func TestEncodedSecretsAreHidden(t *testing.T) {
	// The last is known only by its shape.
	for _, secret := range []string{random, odd, "839201748392", github} {
		inJSON, _ := json.Marshal(secret)
		for _, text := range []string{url.QueryEscape(secret), url.PathEscape(secret), string(inJSON)} {
			if got := inProject(t).Text("q=" + text); len(mark.ReplaceAllString(got, "")) > len(`q=""`) {
				t.Errorf("%s gives %s", text, got)
			}
		}
		for _, before := range []string{"", ":", "a:", "me:"} {
			for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
				text := encoding.EncodeToString([]byte(before + secret + "\n"))
				if got := inProject(t).Text(text); len(mark.ReplaceAllString(got, "")) > 9 {
					t.Errorf("%s gives %s", text, got)
				}
			}
		}
	}
}

func TestLinesOfAKeyAreHiddenWithoutItsHead(t *testing.T) {
	line := "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" + "BKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"
	key := "-----BEGIN PRIVATE" + " KEY-----\n" + line + "\n" + line[1:] + "\n-----END PRIVATE KEY-----\n"
	r := New(nil, testkit.Project(t, map[string]string{"key.py": key}))
	if got := r.Text(" " + line + "\n+x = 1\n"); got != " [REDACTED-1]\n+x = 1\n" {
		t.Error(got)
	}
}

func TestAMarkIsRestoredOnlyWhereItsSecretWas(t *testing.T) {
	r := inProject(t)
	marked := r.Text("key = 'tok-8f3kq'")
	if text, ok := r.Restore(marked, []byte("k = 'tok-8f3kq'")); !ok || text != "key = 'tok-8f3kq'" {
		t.Errorf("got %q, %t", text, ok)
	}
	if text, ok := r.Restore(marked, []byte("other")); ok || strings.Contains(text, "8f3kq") {
		t.Errorf("got %q, %t", text, ok)
	}
	if _, ok := r.Restore("key = '[REDACTED]'", []byte("k = 'tok-8f3kq'")); ok {
		t.Error("a damaged mark is let through")
	}
}

func TestValueReachesEveryStringAndChangesNoOriginal(t *testing.T) {
	type inner struct{ Text string }
	type document struct {
		inner
		Pointer *inner
		List    [][1]string
		Map     map[string]any
		Patch   string `redact:"-"`
	}
	build := func(text, patch string) document {
		return document{inner{text}, &inner{text}, [][1]string{{text}}, map[string]any{text: []any{text, 1, nil}}, patch}
	}
	// Only the patch shows that it is a secret.
	r, original := New(nil, ""), build("hunter22", "password = 'hunter22'")
	if got := Value(r, original); !reflect.DeepEqual(got, build("[REDACTED-1]", original.Patch)) {
		t.Errorf("got %+v", got)
	}
	if got := Public(r, original); !reflect.DeepEqual(got, build("[REDACTED-1]", "password = '[REDACTED-1]'")) {
		t.Errorf("got %+v", got)
	}
	if !reflect.DeepEqual(original, build("hunter22", original.Patch)) {
		t.Errorf("the original is now %+v", original)
	}
}

func FuzzTextKeepsItsLinesAndIsRestored(f *testing.F) {
	f.Add("A_SECRET='a b c d e f'\nB=\"\\\"\n")
	f.Add("name: PASSWORD\n value: word\nx://a:b@c %41 cGFzc3dvcmQ9Imh1bnRlcjIyIg==")
	f.Fuzz(func(t *testing.T, text string) {
		r := New(nil, "")
		r.findInEnvFile(text)
		r.findNamed(text, true)
		got := r.Text(text)
		restored, ok := r.Restore(got, []byte(text))
		if strings.Count(got, "\n") != strings.Count(text, "\n") || !mark.MatchString(text) && (!ok || restored != text) {
			t.Errorf("got %q, and then %q", got, restored)
		}
	})
}
