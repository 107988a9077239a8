package password

import "testing"

func TestNames(t *testing.T) {
	type answer struct{ is, mayHold bool }
	for want, names := range map[answer][]string{
		{true, true}: {
			"password", "Password2", "user[password]", "/user/passwd", "passwort", "passphrase", "passWord", "newpassword",
			"pwd", "txtPwd", "pass", "user_pass", "userpass", "pw", "loginpw", "login[pass]",
		},
		{false, true}: {"password_hint", "password_confirmation", "pwd_old", "passcode", "pin", "card_pin",
			"otp", "totp", "mypass", "contraseña"},
		{false, false}: {"", "username", "passport", "passenger", "shipping", "footprint", "power"},
	} {
		for _, name := range names {
			if got := (answer{IsName(name), MayHold(name)}); got != want {
				t.Errorf("%q: %+v, want %+v", name, got, want)
			}
		}
	}
}

func TestTypeOutweighsName(t *testing.T) {
	for field, want := range map[[2]string]bool{
		{"password", "x"}: true, {"", "pwd"}: true, {"text", "pwd"}: true, {"hidden", "pwd"}: true,
		{"checkbox", "show_password"}: false, {"text", "user"}: false,
	} {
		if IsField(field[0], field[1]) != want {
			t.Errorf("%q: want %t", field, want)
		}
	}
}

func TestCountInputs(t *testing.T) {
	for page, want := range map[string]int{
		`<input name=password>`: 0, `<INPUT name=a TYPE = 'Password'>`: 1, `<input type=password><input type="password">`: 2,
	} {
		if got := CountInputs([]byte(page)); got != want {
			t.Errorf("%s: %d, want %d", page, got, want)
		}
	}
}
