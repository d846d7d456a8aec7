// Syntax highlighting for fenced code. A language loads when one of its blocks first becomes visible. Only visible
// blocks are parsed, because nesting them in the note's parser would traverse the whole note on each keystroke.

import { LanguageDescription } from "@codemirror/language";
import { StateEffect } from "@codemirror/state";
import { type EditorView, ViewPlugin } from "@codemirror/view";
import { highlightTree, tagHighlighter, tags } from "@lezer/highlight";
import { showError } from "../../../components/toast";
import type { DecorationCollector } from "./decorationCollector";

const maxCodeLength = 50_000;

export const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.tagName, tags.heading], class: "code-keyword" },
  { tag: [tags.string, tags.regexp, tags.attributeValue], class: "code-string" },
  { tag: [tags.number, tags.bool, tags.null, tags.atom, tags.typeName, tags.className], class: "code-value" },
  {
    tag: [tags.function(tags.variableName), tags.definition(tags.propertyName), tags.attributeName],
    class: "code-name",
  },
  { tag: [tags.comment, tags.meta], class: "code-comment" },
  { tag: tags.inserted, class: "code-added" },
  { tag: tags.deleted, class: "code-removed" },
]);

export const languageLoaded = StateEffect.define<null>();

const views = new Set<EditorView>();

export const languageLoadTracker = ViewPlugin.define((view) => {
  views.add(view);
  return { destroy: () => views.delete(view) };
});

/** Languages by name. The value is null while the language loads, and for an unknown name. */
const languages = new Map<string, LanguageDescription | null>();

async function loadLanguage(name: string) {
  languages.set(name, null);
  const { languages: descriptions } = await import("@codemirror/language-data");
  const description =
    LanguageDescription.matchLanguageName(descriptions, name, false) ??
    LanguageDescription.matchFilename(descriptions, `a.${name}`);
  if (!description) return;
  await description.load();
  languages.set(name, description);
  for (const view of views) view.dispatch({ effects: languageLoaded.of(null) });
}

type Token = [from: number, to: number, className: string];

const tokenCache = new Map<string, Token[]>();

function tokenizeCode(name: string, code: string): Token[] {
  if (!languages.has(name)) loadLanguage(name).catch(showError);
  const parser = languages.get(name)?.support?.language.parser;
  if (!parser) return [];
  const key = `${name}\n${code}`;
  const cached = tokenCache.get(key);
  const tokens = cached ?? [];
  if (!cached) highlightTree(parser.parse(code), highlighter, (...token) => tokens.push(token));
  tokenCache.delete(key);
  tokenCache.set(key, tokens);
  for (const oldest of tokenCache.keys()) if (tokenCache.size > 40) tokenCache.delete(oldest);
  return tokens;
}

/** `parts` are the code ranges, excluding the prefixes of any enclosing list or quote. */
export function highlightCode(collector: DecorationCollector, info: string, parts: { from: number; to: number }[]) {
  const name = /^[\w+#-]+/.exec(info)?.[0];
  const start = parts[0]?.from;
  const end = parts.at(-1)?.to;
  if (!name || start === undefined || end === undefined || end - start > maxCodeLength) return;
  let code = "";
  for (const { from, to } of parts) code = code.padEnd(from - start) + collector.doc.sliceString(from, to);
  for (const [from, to, className] of tokenizeCode(name.toLowerCase(), code)) {
    if (start + to >= collector.from && start + from <= collector.to)
      collector.addMark(start + from, start + to, className);
  }
}
