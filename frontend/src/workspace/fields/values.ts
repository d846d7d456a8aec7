import type { NoteKind, Property } from "../../bridge";

export type Value = string | number | boolean | null | Value[];

const listKeyPattern = /^(tags|aliases|cssclasses)$/i;

/** Returns the kind of field that edits a property. An empty value has no YAML type, so its key determines the kind. */
export function getFieldKind({ key, kind, text }: Property): NoteKind {
  return kind === "text" && text === "" && listKeyPattern.test(key) ? "list" : kind;
}

/** False for text that does not round-trip through Number, such as 007. */
const isCanonicalNumber = (text: string) => /^-?[\d.]+$/.test(text) && String(Number(text)) === text;

/** Converts a property's value to `kind`. Returns undefined if the conversion would lose information. */
export function convertValue({ text, items, kind: oldKind }: Property, kind: NoteKind): Value | undefined {
  const plainText = items?.join(", ") ?? text;
  switch (kind) {
    case "list":
      if (oldKind === "checkbox") return [text === "true"];
      if (oldKind === "number" && isCanonicalNumber(text)) return [Number(text)];
      return items ?? text.split(/,\s*(?![^[]*\]\])/).filter(Boolean);
    case "number":
      return isCanonicalNumber(plainText || "0") ? Number(plainText) : undefined;
    case "checkbox":
      return /^(|true|false|yes|no|0|1)$/i.test(plainText) ? /^(true|yes|1)$/i.test(plainText) : undefined;
    case "date":
      return plainText === ""
        ? new Date().toLocaleDateString("sv")
        : /^\d{4}-\d\d-\d\d$/.test(plainText)
          ? plainText
          : undefined;
    default:
      return plainText || null;
  }
}
