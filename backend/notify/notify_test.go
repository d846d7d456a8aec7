package notify

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestNotifyWakesEveryWaiterWhoseConditionHolds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var notifier Notifier
		var returnedCount atomic.Int32
		for _, threshold := range []int{0, 1, 1, 2} {
			go func() {
				err := notifier.WaitUntil(t.Context(), func(revision int) bool { return revision >= threshold })
				if err == nil {
					returnedCount.Add(1)
				}
			}()
		}
		for revision, expected := range []int32{1, 3, 4} {
			synctest.Wait()
			if actual := returnedCount.Load(); actual != expected {
				t.Fatalf("%d waiters returned at revision %d, expected %d", actual, revision, expected)
			}
			notifier.Notify()
		}
	})
}

func TestWaitUntilReturnsTheContextCause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cause := errors.New("closed")
		ctx, cancel := context.WithTimeoutCause(t.Context(), time.Hour, cause)
		defer cancel()
		err := new(Notifier).WaitUntil(ctx, func(int) bool { return false })
		if !errors.Is(err, cause) {
			t.Fatalf("WaitUntil returned %v, expected %v", err, cause)
		}
	})
}
