package ids

import (
	"slices"
	"testing"
)

func TestAnInputFindsTheIDOfItsKind(t *testing.T) {
	found := InJSON([]byte(`{"data": [{"id": 12, "author_id": "u7", "slug": "b"}, {"id": 3, "categories": [{"_id": "c1"}], "tagIds": [5]},
		{"id": "../x", "createAddress": {"uuid": "a9"}, "users": [{"username": "ann"}]}]}`), Noun("blogPosts"))
	for want, keys := range map[string][]string{
		"3": ForVariable("", Noun("blog-posts")), "b": ForVariable("slug", Noun("blog_post")), "u7": ForField("authorId", ""),
		"c1": ForField("category_id", ""), "5": ForField("id", Noun("getTagById")), "a9": ForVariable("id", Noun("addresses")),
		"ann": ForVariable("username", Noun("user")),
	} {
		if i := slices.IndexFunc(keys, func(key string) bool { return found[key] != "" }); i < 0 || found[keys[i]] != want {
			t.Errorf("%q did not find %s in %v", keys, want, found)
		}
	}
	if keys := slices.Concat(ForField("name", "pet"), ForField("valid", "pet"), ForField("id", "")); keys != nil {
		t.Errorf("fields that name no record want %q", keys)
	}
}
