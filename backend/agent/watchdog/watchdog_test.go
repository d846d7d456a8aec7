package watchdog

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"sidenote/backend/events"
)

// For any sequence of output and pings, a notice follows each output by Warning unless more output comes first,
// and the expiry follows the last traffic by Timeout.
func TestNoticesAndExpiryFollowTheLastActivity(t *testing.T) {
	limits := Limits{Warning: 15 * time.Second, Timeout: time.Minute}
	for seed := range uint64(200) {
		synctest.Test(t, func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			var expected, actual []time.Time
			watchdog := New(&limits)
			ctx, stop := watchdog.Watch(t.Context(), func(events.Body) { actual = append(actual, time.Now()) })
			noticeTime := time.Now().Add(limits.Warning)
			for range random.IntN(12) {
				// The extra millisecond keeps an activity from coinciding with a timer.
				time.Sleep(time.Duration(random.IntN(59))*time.Second + time.Millisecond)
				if random.IntN(2) == 0 {
					watchdog.KeepAlive()
					continue
				}
				if noticeTime.Before(time.Now()) {
					expected = append(expected, noticeTime)
				}
				watchdog.Reset()
				noticeTime = time.Now().Add(limits.Warning)
			}
			expected = append(expected, noticeTime)
			lastActivity := time.Now()
			<-ctx.Done()
			stop()
			idleTime := time.Since(lastActivity)
			if !errors.Is(context.Cause(ctx), ErrIdle) || idleTime != limits.Timeout {
				t.Errorf("seed %d: %v after %v", seed, context.Cause(ctx), idleTime)
			}
			if !slices.EqualFunc(actual, expected, time.Time.Equal) {
				t.Errorf("seed %d: notices at %v, expected %v", seed, actual, expected)
			}
		})
	}
}
