package editing

import "fmt"

// FilterNode is a group, a condition that the controls can display as fields, or else an expression.
type FilterNode struct {
	Conjunction string       `json:"conjunction,omitempty"` // of a group: "and", "or" or "not"
	Children    []FilterNode `json:"children,omitempty"`

	Property string            `json:"property,omitempty"` // of a condition
	Operator ConditionOperator `json:"operator,omitempty"`
	Value    string            `json:"value,omitempty"` // as the user types it
	Type     string            `json:"type,omitempty"`  // of Property, which selects how Value is written

	Expression string `json:"expression,omitempty"`

	// Source is the YAML value of a condition or an expression. While it is set, it is written back unchanged.
	Source any `json:"source,omitempty"`
}

// ConditionOperator compares a property with a value.
type ConditionOperator string

// The values of ConditionOperator.
const (
	Equals      ConditionOperator = "equals"
	NotEquals   ConditionOperator = "not_equals"
	Contains    ConditionOperator = "contains"
	NotContains ConditionOperator = "not_contains"
	StartsWith  ConditionOperator = "starts_with"
	EndsWith    ConditionOperator = "ends_with"
	Less        ConditionOperator = "less"
	AtMost      ConditionOperator = "at_most"
	Greater     ConditionOperator = "greater"
	AtLeast     ConditionOperator = "at_least"
	IsEmpty     ConditionOperator = "is_empty"
	IsNotEmpty  ConditionOperator = "is_not_empty"
)

func (operator ConditionOperator) takesValue() bool {
	return operator != IsEmpty && operator != IsNotEmpty
}

// A filterSyntax converts between FilterNode and the YAML of one file format.
type filterSyntax struct {
	keysByConjunction map[string]string
	readLeaf          func(source any) FilterNode
	formatLeaf        func(node FilterNode) any // nil if the format cannot store node
}

// readRoot returns a group, even if source is one condition or nil.
func (syntax filterSyntax) readRoot(source any) FilterNode {
	if source == nil {
		return FilterNode{Conjunction: "and"}
	}
	node := syntax.readNode(source)
	if node.Conjunction == "" {
		return FilterNode{Conjunction: "and", Children: []FilterNode{node}}
	}
	return node
}

func (syntax filterSyntax) readNode(source any) FilterNode {
	fields, _ := source.(mapping)
	for conjunction, key := range syntax.keysByConjunction {
		children, isList := fields[key].([]any)
		if !isList || len(fields) != 1 {
			continue
		}
		group := FilterNode{Conjunction: conjunction}
		for _, child := range children {
			group.Children = append(group.Children, syntax.readNode(child))
		}
		return group
	}
	leaf := syntax.readLeaf(source)
	leaf.Source = source
	return leaf
}

// formatRoot is formatNode that leaves a lone expression without a group, if oldSource is one.
func (syntax filterSyntax) formatRoot(root FilterNode, oldSource any) any {
	source := syntax.formatNode(root)
	children, _ := getChild(source, "and").([]any)
	if _, wasExpression := oldSource.(string); wasExpression && len(children) == 1 {
		return children[0]
	}
	return source
}

// formatNode returns nil for a node that does not filter yet: an empty group, or a condition without its value.
func (syntax filterSyntax) formatNode(node FilterNode) any {
	switch {
	case node.Source != nil:
		return node.Source
	case node.Property != "" && node.Value == "" && node.Operator.takesValue():
		return nil
	case node.Conjunction == "":
		return syntax.formatLeaf(node)
	}
	var children []any
	for _, child := range node.Children {
		if source := syntax.formatNode(child); source != nil {
			children = append(children, source)
		}
	}
	if children == nil {
		return nil
	}
	return mapping{syntax.keysByConjunction[node.Conjunction]: children}
}

// formatScalar returns "" for nil.
func formatScalar(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}
