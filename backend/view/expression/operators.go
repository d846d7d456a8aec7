package expression

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"sidenote/backend/index"
)

func applyUnary(operator string, value Value) Value {
	if operator == "!" {
		return !IsTruthy(value)
	}
	switch value := value.(type) {
	case nil:
		return nil
	case float64:
		return -value
	case Duration:
		return value.scaleBy(-1)
	}
	return newError("Invalid operator - for %s", getType(value))
}

func (e *Evaluator) applyBinary(operator string, left, right Value) Value {
	switch operator {
	case "==":
		return e.areEqual(left, right)
	case "!=":
		return !e.areEqual(left, right)
	case "<", "<=", ">", ">=":
		order, isOrdered := compareOperands(left, right)
		if !isOrdered {
			return nil
		}
		return order < 0 && operator[0] == '<' || order > 0 && operator[0] == '>' || order == 0 && len(operator) == 2
	}
	if result, ok := applyArithmetic(operator[0], left, right); ok {
		return result
	}
	return newError("Invalid operator between %s and %s", getType(left), getType(right))
}

func applyArithmetic(operator byte, left, right Value) (result Value, ok bool) {
	if result, ok := applyTemporal(operator, left, right); ok {
		return result, true
	}
	leftType, rightType := getType(left), getType(right)
	_, isLeftText := getText(left)
	_, isRightText := getText(right)
	switch {
	case operator == '+' && leftType == listType && (rightType == listType || right == nil):
		return slices.Concat(ToList(left), ToList(right)), true
	case operator == '+' && (isLeftText || isRightText):
		return concatenateTexts(ToString(left), ToString(right)), true
	case left == nil || right == nil:
		return nil, true
	}
	a, isLeftNumber := getNumber(left)
	b, isRightNumber := getNumber(right)
	return applyNumeric(operator, a, b), isLeftNumber && isRightNumber
}

func concatenateTexts(left, right string) Value {
	if err := checkTextSize(float64(len(left) + len(right))); err != nil {
		return err
	}
	return left + right
}

func applyNumeric(operator byte, a, b float64) float64 {
	switch operator {
	case '+':
		return a + b
	case '-':
		return a - b
	case '*':
		return a * b
	case '/':
		return a / b
	}
	return math.Mod(a, b)
}

// compareOperands orders two values of one type. Text that is compared with another type is first converted to it.
func compareOperands(left, right Value) (order int, isOrdered bool) {
	leftType, rightType := getType(left), getType(right)
	hasType := func(t valueType) bool { return leftType == t || rightType == t }
	switch {
	case hasType(dateType):
		a, isLeftDate := GetDate(left)
		b, isRightDate := GetDate(right)
		return a.Time.Compare(b.Time), isLeftDate && isRightDate
	case hasType(durationType):
		a, isLeftDuration := getDuration(left)
		b, isRightDuration := getDuration(right)
		return cmp.Compare(a.CountMilliseconds(), b.CountMilliseconds()), isLeftDuration && isRightDuration
	case hasType(numberType):
		a, isLeftNumber := getNumber(left)
		b, isRightNumber := getNumber(right)
		return cmp.Compare(a, b), isLeftNumber && isRightNumber && !math.IsNaN(a) && !math.IsNaN(b)
	case leftType == booleanType && rightType == booleanType:
		return strings.Compare(ToString(left), ToString(right)), true
	}
	a, isLeftText := getText(left)
	b, isRightText := getText(right)
	return strings.Compare(a, b), isLeftText && isRightText
}

// areEqual is the operator ==. A list of one item equals that item.
func (e *Evaluator) areEqual(left, right Value) bool {
	leftItems, isLeftList := left.([]any)
	rightItems, isRightList := right.([]any)
	leftType, rightType := getType(left), getType(right)
	hasType := func(t valueType) bool { return leftType == t || rightType == t }
	switch {
	case isLeftList && isRightList:
		return slices.EqualFunc(leftItems, rightItems, e.areEqual)
	case isLeftList:
		return len(leftItems) == 1 && e.areEqual(leftItems[0], right)
	case isRightList:
		return len(rightItems) == 1 && e.areEqual(left, rightItems[0])
	case hasType(nullType):
		return leftType == rightType
	case hasType(linkType) || hasType(fileType):
		return e.haveSameTarget(left, right)
	case hasType(tagType):
		return normalizeTag(convertToText(left)) == normalizeTag(convertToText(right))
	case hasType(objectType) || hasType(imageType) || hasType(regexType):
		return AreIdentical(left, right)
	}
	order, isOrdered := compareOperands(left, right)
	return isOrdered && order == 0
}

// AreIdentical reports whether two values have the same type and content.
func AreIdentical(a, b Value) bool { return getIdentity(a) == getIdentity(b) }

// getIdentity returns a text that is the same for two values only if they have the same type and content.
func getIdentity(value Value) string {
	var identity strings.Builder
	writeIdentity(&identity, value)
	return identity.String()
}

func writeIdentity(identity *strings.Builder, value Value) {
	identity.WriteByte(byte(getType(value)))
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			writeIdentity(identity, item)
		}
	case index.Object:
		for _, field := range value {
			identity.WriteString(field.Key)
			writeIdentity(identity, field.Value)
		}
	case index.Date:
		identity.WriteString(value.String() + formatNumber(float64(value.Time.UnixMilli())))
	case Duration:
		identity.WriteString(formatNumber(value.CountMilliseconds()))
	default:
		identity.WriteString(ToString(value))
	}
	identity.WriteByte(0xff) // never in UTF-8
}

// getElement is the operator [key].
func (e *Evaluator) getElement(receiver, key Value) Value {
	position, isNumber := key.(float64)
	items, isList := receiver.([]any)
	text, isText := receiver.(string)
	switch {
	case key == nil:
		return nil
	case isNumber && isList && 0 <= position && position < float64(len(items)):
		return items[int(position)]
	case isNumber && isText && 0 <= position && position < float64(countUTF16(text)):
		return sliceText(text, position, position+1)
	case isNumber && (isList || isText):
		return nil
	}
	return e.getField(receiver, convertToText(key))
}

// getField is the operator .name.
func (e *Evaluator) getField(receiver Value, name string) Value {
	var value Value
	found := false
	switch receiver := receiver.(type) {
	case nil:
		return nil
	case index.Object:
		return getObjectField(receiver, name)
	case *index.File:
		if read := fileFields[name]; read != nil {
			return read(e, receiver)
		}
	case index.Date:
		value, found = getDateField(receiver.Time, name)
	case Duration:
		value, found = receiver.countUnits(name)
	case []any:
		value, found = float64(len(receiver)), name == "length"
	default:
		text, isText := getText(receiver)
		value, found = float64(countUTF16(text)), isText && name == "length"
	}
	if !found {
		return newError("Cannot find field %q on type %s", truncateText(name), getType(receiver))
	}
	return value
}

// getObjectField prefers a key of the same case.
func getObjectField(object index.Object, key string) (value Value) {
	for _, field := range slices.Backward(object) {
		if field.Key == key {
			return field.Value
		}
		if strings.EqualFold(field.Key, key) {
			value = field.Value
		}
	}
	return value
}
