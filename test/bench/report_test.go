package bench

import (
	"fmt"
	"slices"
	"time"
)

// measureInterleaved runs each of variants once per round, so that machine load affects them equally, and returns the
// median duration of each.
func measureInterleaved(rounds int, variants ...func() time.Duration) []time.Duration {
	samples := make([][]time.Duration, len(variants))
	for range rounds {
		for i, variant := range variants {
			samples[i] = append(samples[i], variant())
		}
	}
	medians := make([]time.Duration, len(variants))
	for i, s := range samples {
		medians[i] = computePercentile(s, 50)
	}
	return medians
}

func computePercentile(samples []time.Duration, p int) time.Duration {
	return slices.Sorted(slices.Values(samples))[len(samples)*p/100]
}

func measureDuration(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// reportSpeedup reports a measurement that should be at least target times faster than baseline.
func reportSpeedup(label string, measured, baseline time.Duration, target float64) {
	ratio := float64(baseline) / float64(measured)
	printRow(label, formatMilliseconds(measured), formatMilliseconds(baseline),
		fmt.Sprintf("%.1f× faster (target %g×)", ratio, target), ratio >= target)
}

// reportRatio reports a measurement that should take at most target times baseline.
func reportRatio(label string, measured, baseline time.Duration, target float64) {
	ratio := float64(measured) / float64(baseline)
	printRow(label, formatMilliseconds(measured), formatMilliseconds(baseline),
		fmt.Sprintf("%.2f× (target %g× at most)", ratio, target), ratio <= target)
}

func formatMilliseconds(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

func printRow(label, measured, baseline, ratio string, isMet bool) {
	verdict := "SHORT"
	if isMet {
		verdict = "met"
	}
	fmt.Printf("%-64s %12s vs %12s  %-34s %s\n", label, measured, baseline, ratio, verdict)
}
