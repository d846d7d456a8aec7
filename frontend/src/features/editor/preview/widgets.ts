import { type EditorView, WidgetType } from "@codemirror/view";
import { showError } from "../../../components/toast";
import { createElement } from "../../../lib/element";
import { noteContext } from "../../../lib/noteContext";
import { findEnclosingNode } from "../../../lib/syntaxTree";
import { toggleTaskAt } from "../editing/lists";
import { findFootnoteNumber } from "../markdown/footnotes";
import { sliceText } from "../markdown/nodes";

/** A widget that is rendered again only when one of its constructor `values` changes. */
export abstract class Widget<Values extends unknown[]> extends WidgetType {
  readonly values: Values;

  constructor(...values: Values) {
    super();
    this.values = values;
  }

  eq(other: this) {
    return this.values.every((value, i) => value === other.values[i]);
  }

  /** The editor handles clicks, so a click moves the caret next to the widget and reveals its markup. */
  ignoreEvent(_event: Event) {
    return false;
  }
}

/** Calls `handler` on a click on `target`, without moving the caret. */
export function addClickHandler(target: HTMLElement, handler: () => void) {
  target.addEventListener("mousedown", (event) => {
    event.preventDefault();
    event.stopPropagation();
  });
  target.addEventListener("click", (event) => {
    event.preventDefault();
    handler();
  });
}

export class Glyph extends Widget<[text: string, className: string]> {
  toDOM() {
    const [text, className] = this.values;
    return createElement("span", className, text);
  }
}

const taskStateNames: Record<string, string> = {
  "/": "In progress",
  "-": "Cancelled",
  ">": "Forwarded",
  "<": "Scheduled",
  "!": "Important",
  "?": "Question",
};

/** `state` is the character between a task's brackets. */
export class Checkbox extends Widget<[state: string]> {
  toDOM(view: EditorView) {
    const state = this.values[0].replace("X", "x");
    const checkbox = createElement("span", "md-checkbox");
    const ariaChecked = { " ": "false", x: "true" }[state] ?? "mixed";
    Object.assign(checkbox, { role: "checkbox", ariaChecked, ariaLabel: "Done" });
    if (ariaChecked === "mixed") {
      checkbox.dataset.state = state;
      checkbox.title = taskStateNames[state] ?? `[${state}]`;
    }
    const container = createElement("span", "md-marker md-task", checkbox);
    addClickHandler(checkbox, () => toggleTaskAt(view, view.posAtDOM(container)));
    return container;
  }
}

/** A reference to the footnote `label`. A table's cell is decorated apart from its note, so it has no `number`. */
export class FootnoteLink extends Widget<[label: string, number: number | undefined]> {
  toDOM(view: EditorView) {
    const [label, number = findFootnoteNumber(view.state.doc, label)] = this.values;
    const link = createElement("span", "md-link md-footnote-mark", String(number ?? label));
    link.dataset.target = `[^${label}]`;
    return link;
  }
}

export class CopyButton extends Widget<[language: string]> {
  toDOM(view: EditorView) {
    const label = this.values[0] || "Copy";
    const button = createElement("button", "md-copy", label);
    Object.assign(button, { title: "Copy the code", tabIndex: -1 });
    addClickHandler(button, () => {
      const parts =
        findEnclosingNode(view.state, view.posAtDOM(button) + 1, "FencedCode")?.getChildren("CodeText") ?? [];
      navigator.clipboard.writeText(parts.map((part) => sliceText(view.state.doc, part)).join("")).then(() => {
        button.textContent = "Copied";
        setTimeout(() => button.replaceChildren(label), 1500);
      }, showError);
    });
    return button;
  }
}

const embedDisposers = new WeakMap<HTMLElement, (() => void) | undefined>();

export const disposeEmbed = (container: HTMLElement) => embedDisposers.get(container)?.();

export class Embed extends Widget<[target: string, sourcePath: string]> {
  toDOM(view: EditorView) {
    const container = createElement("span", "md-embed");
    embedDisposers.set(container, view.state.facet(noteContext).renderEmbed?.(container, this.values[0]));
    return container;
  }

  destroy(container: HTMLElement) {
    disposeEmbed(container);
  }

  ignoreEvent() {
    return true;
  }
}
