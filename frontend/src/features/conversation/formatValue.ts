// Formats JSON of any shape for display.

/** Returns `text` as indented lines if it is a JSON object or array, and unchanged otherwise. */
export function formatIfJson(text: string): string {
  if (!/^[[{]/.test(text)) return text;
  try {
    return formatValue(JSON.parse(text));
  } catch {
    return text; // plain text, or truncated JSON
  }
}

/** Formats a JSON `value` as `key: value` lines and bullets, each prefixed with `indent`. */
export function formatValue(value: unknown, indent = ""): string {
  if (value === null || typeof value !== "object") return String(value ?? "");
  const lines = Object.entries(value).map(([key, child]) => {
    const childText = formatValue(child, `${indent}  `);
    if (Array.isArray(value)) return `${indent}• ${childText.trimStart()}`;
    const separator = child !== null && typeof child === "object" ? "\n" : " ";
    return `${indent}${key.replaceAll("_", " ")}:${separator}${childText}`;
  });
  return lines.join("\n") || `${indent}none`;
}
