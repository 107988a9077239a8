package share

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"assay/internal/platform/problem"
)

const (
	day             = 24 * time.Hour
	week            = 7 * day
	defaultLifetime = week
)

var units = map[string]time.Duration{
	"m": time.Minute, "min": time.Minute, "mins": time.Minute, "minute": time.Minute, "minutes": time.Minute,
	"h": time.Hour, "hour": time.Hour, "hours": time.Hour,
	"d": day, "day": day, "days": day,
	"w": week, "week": week, "weeks": week,
}

var countAndUnit = regexp.MustCompile(`^(\d{1,18})\s*([a-z]+)$`)

func parseLifetime(text string) (time.Duration, error) {
	if text = strings.ToLower(strings.TrimSpace(text)); text == "" {
		return defaultLifetime, nil
	}
	if match := countAndUnit.FindStringSubmatch(text); match != nil {
		count, err := strconv.ParseInt(match[1], 10, 64)
		if unit, known := units[match[2]]; err == nil && known && count > 0 {
			return time.Duration(min(count, math.MaxInt64/int64(unit))) * unit, nil
		}
	}
	return 0, problem.Invalid("expires_in", "%q is not a whole number of minutes, hours, days or weeks, such as 30m, 12h, 7d or 2 weeks",
		problem.Excerpt(text))
}
