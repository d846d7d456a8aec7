package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func compilePackage(t *testing.T, source string) *types.Package {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "source.go", strings.ReplaceAll(source, "'", "`"), 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check(file.Name.Name, files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

func generateFromSource(t *testing.T, events, desktop string) (string, string, error) {
	t.Helper()
	return generateTypeScript(compilePackage(t, events), compilePackage(t, desktop))
}

func TestTypesMatchJSONEncoding(t *testing.T) {
	events, api, err := generateFromSource(t, `package events
		type Op string
		const Created, Moved Op = "created", "moved"
		type head struct { Seq int 'json:"seq"' }
		type Change struct {
			head
			Op     Op       'json:"op"'
			Paths  []string 'json:"paths"'
			Blocks []string 'json:"blocks,omitempty"'
			Secret string   'json:"-"'
		}
		type Log struct { done chan bool }`,
		`package desktop
		type App struct{}
		func (*App) Close() {}
		type SystemService struct{}
		type EditorService struct{}
		type Change struct { Next *Change }
		func (*EditorService) Save(path string, bytes []byte) (Change, error) { return Change{}, nil }
		func (*SystemService) Quit() error { return nil }
		func (*SystemService) hidden() {}`)
	if err != nil {
		t.Fatal(err)
	}
	expected := header + `export interface Change {
  "seq": number;
  "op": Op;
  "paths": string[] | null;
  "blocks"?: string[];
}

export type Op = "created" | "moved";

` + header + `import type { Change, Op } from "./events.gen";

export interface Api {
  Quit(): Promise<void>;
  Save(path: string, bytes: string): Promise<DesktopChange>;
}

export const serviceByMethod: Record<keyof Api, string> = {
  Quit: "SystemService",
  Save: "EditorService",
};

export interface DesktopChange {
  "Next": DesktopChange | null;
}

`
	if diff := cmp.Diff(expected, events+api); diff != "" {
		t.Error(diff)
	}
}

func TestUnbindableMethodsAreRejected(t *testing.T) {
	const prefix = "package desktop; type AService struct{}; type BService struct{}; func (*AService) "
	for _, method := range []string{
		"Watch(chan int) {}", "Size() (w, h int) { return }", "Quit() {}; func (*BService) Quit() {}",
	} {
		if _, _, err := generateFromSource(t, "package events", prefix+method); err == nil {
			t.Errorf("%s was accepted", method)
		}
	}
}

func TestAnEventIsAUnionOfItsBodies(t *testing.T) {
	events, _, err := generateFromSource(t, `package events
		type Body interface{ body() }
		type Header struct { Type string 'json:"type"' }
		type Event struct { Header; Body Body }
		type Done struct { Reason string 'json:"reason"' }
		const TypeDone = "Finished"
		func (Done) body() {}`, "package desktop")
	expected := "export type Event = Header & (\n  | ({ type: \"Finished\" } & Done)\n);"
	if err != nil || !strings.Contains(events, expected) {
		t.Errorf("actual %v and\n%s\nexpected\n%s", err, events, expected)
	}
}
