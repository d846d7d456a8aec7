package note

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
)

// decodeJSONValue parses JSON into the types of Property.value.
func decodeJSONValue(data []byte) (any, error) {
	if !json.Valid(data) {
		return nil, errors.New("the value is not valid JSON")
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err := decoder.Decode(&value)
	return convertFromJSON(value), err
}

func convertFromJSON(value any) any {
	switch value := value.(type) {
	case bool:
		return boolLiteral(strconv.FormatBool(value))
	case json.Number:
		return numberLiteral(value)
	case []any:
		for i, item := range value {
			value[i] = convertFromJSON(item)
		}
	case map[string]any:
		for key, field := range value {
			value[key] = convertFromJSON(field)
		}
	}
	return value
}
