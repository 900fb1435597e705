package spell

import (
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/evidence"
)

func pairs(t *testing.T, list string, check func(typed, meant string, e evidence.Evidence) bool) {
	t.Helper()
	for pair := range strings.FieldsSeq(list) {
		typed, meant, _ := strings.Cut(pair, ">")
		if e := Typo(typed, meant, nil); !check(typed, meant, e) {
			t.Errorf("%s: %+v", pair, e)
		}
	}
}

func TestNonWordsAreSlips(t *testing.T) {
	pairs(t, `prcie>price totl>total Total>total getuser>getUser user_id>userId recieve>receive seperate>separate lenght>length
		calcualte_tax>calculate_tax tota1>total __init_>__init__ indexs>indexes orice>price ssize>size teh>the parseJOSN>parseJSON
		user_nmae_2>user_name_2 acomodate>accommodate größee>größe`,
		func(_, _ string, e evidence.Evidence) bool { return e.Grade() == evidence.Likely })
}

func TestRealWordsAreNoSlips(t *testing.T) {
	pairs(t, `decryptBlob>encryptBlob reactivate_user>deactivate_user max_x>min_x max_x>max_y parse_v2>parse_v1 getUser>getUsers
		float_>int_ float_>float _cache>cache sha256>sha512 test>prod _isuint>_isint maxsize>minsize getattrs>setattrs unfrob>frob frobs>frob
		ymin>xmin posz>posx aclose>close to_tsv>to_csv get_qid>get_zid x_prcie>y_price reactvate>deactivate userIDs>userID
		item>item2 a>b load>loads deserialise>serialise method_whitelist>allowed_methods 总数>总和`,
		func(_, _ string, e evidence.Evidence) bool { return e.Has(evidence.RealWords) })
}

func TestTheProjectsWordsAreReal(t *testing.T) {
	if e := Typo("to_kwh", "to_kw", func(word string) bool { return word == "kwh" }); !e.Has(evidence.RealWords) {
		t.Errorf("got %+v", e)
	}
}

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"HTTPServer": "http server", "userIDs": "user ids", "sha256_sum": "sha 256 sum", "conf/db-test.json": "conf db test json",
		"MAX_SIZE": "max size", "DBUser": "db user", "__": "",
	} {
		if got := Words(name); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func FuzzTypo(f *testing.F) {
	f.Add("prcie", "price")
	f.Add("_", "É2")
	f.Fuzz(func(t *testing.T, typed, meant string) {
		if e := Typo(typed, meant, nil); (e.Witness.Kind == evidence.Typo) == e.Has(evidence.RealWords) {
			t.Errorf("%q for %q: %+v", typed, meant, e)
		}
	})
}
