package signin

import (
	"context"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"assay/internal/scanner/gate/session"
)

// shortestValidity leaves a code time to arrive.
const shortestValidity = 2 * time.Second

// codes makes one-time codes. Servers accept each only once, so none is made twice.
type codes struct {
	// secret is in base32, or an otpauth URL.
	secret string
	logins *session.Logins
}

func (c *codes) options() (string, totp.ValidateOpts) {
	if key, err := otp.NewKeyFromURL(c.secret); err == nil && key.Secret() != "" {
		return key.Secret(), totp.ValidateOpts{Period: uint(max(1, key.Period())), Digits: key.Digits(), Algorithm: key.Algorithm()}
	}
	return c.secret, totp.ValidateOpts{Period: 30, Digits: otp.DigitsSix}
}

// await returns when there is an unused code, which it counts as used.
func (c *codes) await(ctx context.Context) error {
	_, options := c.options()
	period := int64(options.Period)
	for {
		now := time.Now()
		end := time.Unix((now.Unix()/period+1)*period, 0)
		if end.Sub(now) >= min(shortestValidity, time.Duration(period)*time.Second/2) && c.logins.ClaimCode(end) {
			return nil
		}
		select {
		case <-time.After(end.Sub(now)):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (c *codes) next(ctx context.Context) (string, error) {
	if err := c.await(ctx); err != nil {
		return "", err
	}
	secret, options := c.options()
	code, err := totp.GenerateCodeCustom(secret, time.Now(), options)
	if err != nil {
		return "", reject("The totp_secret is not valid base32. Copy it again from the second factor's set-up.")
	}
	return code, nil
}

// AwaitOtherCode returns once the secret no longer gives a code that has been used, or at once if it gives none.
func AwaitOtherCode(ctx context.Context, secret, used string) error {
	ungrouped := strings.NewReplacer(" ", "", "-", "").Replace
	key, options := (&codes{secret: secret}).options()
	for {
		if code, _ := totp.GenerateCodeCustom(ungrouped(key), time.Now(), options); code != ungrouped(used) {
			return nil
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
