package cli_test

import (
	"strings"
	"testing"

	"sidenote/test/harness"
)

func TestQueryCommand(t *testing.T) {
	t.Parallel()
	dir := harness.CreateDir(t, map[string]string{
		".obsidian/types.json": `{"types": {"cost": "number"}}`,
		"A.md":                 "---\ncost: \"10\"\nmemo: =1+1\nup: \"[[B]]\"\n---\n",
		"B.md":                 "---\ncost: -2\nmemo: [\"@x\", \"a,b\"]\n---\n",
		"views/cheap.yml":      "filters: {all: [{field: cost, op: contains, value: '-'}]}",
		"Costs.base": "filters: cost\nviews:\n- {name: All, order: [file.name, cost, memo], summaries: {cost: Sum}}\n" +
			"- {name: Under, filters: up == this}\n",
	})
	home := harness.NewHome(t, "")
	for args, expected := range map[string]harness.Output{
		"Costs.base": {
			Stdout: "file name  cost    memo\nA          10      =1+1\nB          -2      @x, a,b\n           Sum: 8\n",
		},
		"--csv Costs.base": {Stdout: "file name,cost,memo\nA,10,'=1+1\nB,-2,\"'@x, a,b\"\n"},
		"--json --view Under --this B Costs.base": {
			Stdout: `{"total":1,"columns":[{"id":"file.name","name":"file name"}],` +
				`"rows":[{"path":"A.md","values":{"file.name":"A"}}]}` + "\n",
		},
		"views/cheap.yml":        {Stdout: "title\nB\n"},
		"--limit 1 -":            {Stdout: "file name\nA\n", Stderr: "1 of 2 rows"},
		"--view None Costs.base": {Stderr: `use one of ["All" "Under"]`, Code: 1},
		"--this None Costs.base": {Stderr: "no note", Code: 1},
		"A.md":                   {Stderr: "not a view", Code: 1},
		"--csv --json -":         {Stderr: "together", Code: 2},
	} {
		command := append([]string{"query", "--vault", dir}, strings.Fields(args)...)
		expectOutput(t, home.Run(t, "filters: cost", command...), expected.Code, expected.Stdout, expected.Stderr)
	}
	expectOutput(t, home.Run(t, "filters: cost.lower()", "query", "--vault", dir, "-"), 1, "", "column 6")
}
