package signin

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pquerna/otp/totp"
)

func TestACodeThatWasTypedIsWaitedOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const secret = "JBSWY3DPEHPK3PXP"
		used, _ := totp.GenerateCode(secret, time.Now())
		err := AwaitOtherCode(context.Background(), "otpauth://totp/shop?secret="+secret, used[:3]+" "+used[3:])
		if next, _ := totp.GenerateCode(secret, time.Now()); err != nil || next == used {
			t.Errorf("the code is still %s: %v", next, err)
		}
	})
}
