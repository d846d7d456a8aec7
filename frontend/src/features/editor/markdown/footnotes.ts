// Footnote numbers. They depend on the whole note, so they come from its text, and not from the syntax tree.

import type { Text } from "@codemirror/state";

/** Footnote labels in lower case, in order of appearance. */
interface Labels {
  referenced: string[];
  defined: string[];
}

const labelPattern = /^[ \t>]*\[\^([^\s[\]]+)\]:|(?<!\\)\[\^([^\s[\]]+)\]|`[^`\n]+`/gm;

/** An edit shares all but a few nodes of the Text with the previous one, so only those are scanned again. */
const labelCache = new WeakMap<Text, Labels>();

function scanLabels(text: Text): Labels {
  if (text.children) {
    const parts = text.children.map(listLabels);
    return { referenced: parts.flatMap((part) => part.referenced), defined: parts.flatMap((part) => part.defined) };
  }
  const labels: Labels = { referenced: [], defined: [] };
  for (const [, definition, reference] of text.toString().matchAll(labelPattern)) {
    if (definition) labels.defined.push(definition.toLowerCase());
    if (reference) labels.referenced.push(reference.toLowerCase());
  }
  return labels;
}

function listLabels(text: Text): Labels {
  const labels = labelCache.get(text) ?? scanLabels(text);
  labelCache.set(text, labels);
  return labels;
}

const numberCache = new WeakMap<Text, Map<string, number>>();

function numberFootnotes(doc: Text) {
  const { referenced, defined } = listLabels(doc);
  const definedLabels = new Set(defined);
  const numbers = new Map<string, number>();
  for (const label of referenced)
    if (definedLabels.has(label) && !numbers.has(label)) numbers.set(label, numbers.size + 1);
  return numbers;
}

/** Returns the number of the footnote `label`, by first reference. It is undefined without a reference or definition. */
export function findFootnoteNumber(doc: Text, label: string): number | undefined {
  const numbers = numberCache.get(doc) ?? numberFootnotes(doc);
  numberCache.set(doc, numbers);
  return numbers.get(label.toLowerCase());
}
