import { createElement } from "../lib/element";
import { formatError } from "./toast";

/**
 * Matches `$$x$$` or `$x$` within a line. To exclude prices, a single `$` has no space on its inner side, no digit
 * after the closing one, and after a digit opens only before a letter, `\`, `^` or `_`, as in `10$^3$`.
 */
export const dollarFormulaPattern =
  /\$\$(?:[^$\\\n`]|\\.)+\$\$|(?:(?<!\d)\$(?!\s)|\$(?=[A-Za-z\\^_]))(?:[^$\\\n`]|\\.)+(?<!\s)\$(?!\d)/;

let katex: typeof import("katex").default | undefined;

/** Renders the formula `source`, or its error, into `container`. KaTeX is large, so it loads on first use. */
export async function renderFormula(container: HTMLElement, source: string, displayMode: boolean) {
  try {
    katex ??= (await Promise.all([import("katex"), import("katex/dist/katex.min.css")]))[0].default;
    katex.render(source, container, { displayMode, trust: false, strict: "ignore", maxSize: 50 });
  } catch (error) {
    // Within a sentence, the message would obscure the surrounding text.
    const errorElement = createElement("span", "md-message", displayMode ? formatError(error) : source);
    errorElement.title = formatError(error);
    container.replaceChildren(errorElement);
  }
}
