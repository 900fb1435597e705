package redact

import (
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/source"
)

func withEnvFile(t *testing.T, text string) *Redactor {
	t.Helper()
	project := source.Open(t.TempDir()).With(map[string][]byte{".env": []byte(text)})
	return New([]string{"SHOP_API_TOKEN=tok-" + "8f3kq", "HOME=/home/someone", "SSH_PRIVATE_KEY=/home/key"}, project, "web")
}

func TestSecretsGoAndLinesStay(t *testing.T) {
	r := withEnvFile(t, "\ufeffexport DB_PASSWORD=\"hunter 22\" # old\r\nNAME=production\r\n")
	token, key := "ghp_"+"x7Kq2mVb9TzL4wRn8YcD1sHf6JgA3eUp5NoB", "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC"+"BKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"
	text := "tok-8f3kq hunter 22\npostgres://shop:s3cr3tpw@db/shop\n" + token + "\n-----BEGIN PRIVATE" + " KEY-----\n" + key + "\n" + key[1:] + "\n-----END PRIVATE KEY-----\n"
	const harmless = "production /home/someone /home/key api_key = settings.api_key\n"
	got := r.Text(text + harmless)
	for _, secret := range []string{"8f3kq", "hunter", "s3cr3tpw", token, key[1:]} {
		if strings.Contains(got, secret) {
			t.Errorf("%s is in %s", secret, got)
		}
	}
	if !strings.HasSuffix(got, harmless) || strings.Count(got, "\n") != strings.Count(text, "\n")+1 {
		t.Errorf("got %s", got)
	}
}

func TestAMarkIsRestoredOnlyWhereItsSecretWas(t *testing.T) {
	r := withEnvFile(t, "")
	marked := r.Text("key = 'tok-8f3kq'")
	if text, ok := r.Restore(marked, []byte("k = 'tok-8f3kq'")); !ok || text != "key = 'tok-8f3kq'" {
		t.Errorf("got %q, %t", text, ok)
	}
	if text, ok := r.Restore(marked, []byte("other")); ok || strings.Contains(text, "8f3kq") {
		t.Errorf("got %q, %t", text, ok)
	}
}

func FuzzEnvFile(f *testing.F) {
	f.Add("A_SECRET='a b c d e f'\nB=\"\\\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		if got := withEnvFile(t, text).Text(text); strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Errorf("got %q", got)
		}
	})
}
