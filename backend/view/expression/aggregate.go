package expression

import (
	"math"
	"slices"

	"sidenote/backend/index"
)

// aggregateMethods are the methods that reduce a list to one value. Each skips the items of other types,
// and is null if none remains, except that the sum is then 0.
var aggregateMethods = map[string]function{
	"sum":      newGetter(func(items []any) float64 { return computeSum(selectNumbers(items)) }),
	"mean":     newNumericAggregate(computeMean),
	"min":      newNumericAggregate(slices.Min),
	"max":      newNumericAggregate(slices.Max),
	"median":   newNumericAggregate(computeMedian),
	"stddev":   newNumericAggregate(computeStandardDeviation),
	"earliest": newGetter(func(items []any) Value { return findExtreme(selectDates(items), -1) }),
	"latest":   newGetter(func(items []any) Value { return findExtreme(selectDates(items), 1) }),
}

func newNumericAggregate(compute func([]float64) float64) function {
	return newGetter(func(items []any) Value {
		if numbers := selectNumbers(items); len(numbers) > 0 {
			return compute(numbers)
		}
		return nil
	})
}

// selectNumbers includes text that spells a number, such as a result of toFixed.
func selectNumbers(items []any) []float64 {
	numbers := make([]float64, 0, len(items))
	for _, item := range flattenList(items) {
		if number, ok := getNumber(item); ok {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func selectDates(items []any) (dates []any) {
	for _, item := range flattenList(items) {
		if _, ok := item.(index.Date); ok {
			dates = append(dates, item)
		}
	}
	return dates
}

// computeSum is Neumaier's compensated sum, whose result hardly depends on the order of numbers.
func computeSum(numbers []float64) float64 {
	var sum, compensation float64
	for _, number := range numbers {
		next := sum + number
		if math.Abs(sum) >= math.Abs(number) {
			compensation += sum - next + number
		} else {
			compensation += number - next + sum
		}
		sum = next
	}
	if math.IsInf(sum, 0) {
		return sum
	}
	return sum + compensation
}

func computeMean(numbers []float64) float64 { return computeSum(numbers) / float64(len(numbers)) }

func computeMedian(numbers []float64) float64 {
	slices.Sort(numbers)
	return computeMean(numbers[(len(numbers)-1)/2 : len(numbers)/2+1])
}

// computeStandardDeviation returns that of the population. It overwrites numbers.
func computeStandardDeviation(numbers []float64) float64 {
	mean := computeMean(numbers)
	for i, number := range numbers {
		numbers[i] = (number - mean) * (number - mean)
	}
	return math.Sqrt(computeMean(numbers))
}
