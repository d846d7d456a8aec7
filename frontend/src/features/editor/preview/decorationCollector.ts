import type { EditorState, Line, Range } from "@codemirror/state";
import { Decoration, type DecorationSet, type WidgetType } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { isRevealed } from "./reveal";

/** Decorates `node`. Returning false skips its children. */
export type NodeDecorator = (collector: DecorationCollector, node: SyntaxNode) => undefined | false;

interface LineStyle {
  classes: Set<string>;
  quotes: number;
  depth: number;
  /** The colours of the enclosing callouts, outermost first. */
  calloutColors: string[];
  rightToLeft?: boolean;
}

const hiddenDecoration = Decoration.replace({});

/** Collects the decorations for the visible ranges of a note. */
export class DecorationCollector {
  private ranges: Range<Decoration>[] = [];
  private styles = new Map<number, LineStyle>();
  readonly from: number;
  readonly to: number;

  constructor(
    readonly state: EditorState,
    private visibleRanges: readonly { from: number; to: number }[],
  ) {
    this.from = visibleRanges[0]?.from ?? 0;
    this.to = visibleRanges.at(-1)?.to ?? 0;
  }

  get doc() {
    return this.state.doc;
  }

  isRevealed({ from, to }: { from: number; to: number }) {
    return isRevealed(this.state, from, to);
  }

  addMark(from: number, to: number, className: string, attributes?: Record<string, string>) {
    if (from < to) this.ranges.push(Decoration.mark({ class: className, attributes }).range(from, to));
  }

  /** Hides from..to, or replaces it with `widget`. A multi-line range is ignored: only block widgets may span lines. */
  replace(from: number, to: number, widget?: WidgetType) {
    if (from >= to || this.doc.lineAt(from).to < to) return;
    this.ranges.push((widget ? Decoration.replace({ widget }) : hiddenDecoration).range(from, to));
  }

  addWidget(offset: number, widget: WidgetType) {
    this.ranges.push(Decoration.widget({ widget, side: 1 }).range(offset));
  }

  /** Dims the markup in from..to if `isVisible`, and hides it otherwise. */
  addMarkup(from: number, to: number, isVisible: boolean) {
    if (isVisible) this.addMark(from, to, "md-markup");
    else this.replace(from, to);
  }

  /** Yields the visible lines in from..to. */
  *iterateLines({ from, to }: { from: number; to: number }): Generator<Line> {
    let offset = from;
    for (const range of this.visibleRanges) {
      for (offset = Math.max(offset, range.from); offset <= Math.min(to, range.to);) {
        const line = this.doc.lineAt(offset);
        yield line;
        offset = line.to + 1;
      }
    }
  }

  styleLine(line: Line, ...classes: (string | false)[]): LineStyle {
    const style: LineStyle = this.styles.get(line.from) ?? {
      classes: new Set(),
      quotes: 0,
      depth: 0,
      calloutColors: [],
    };
    this.styles.set(line.from, style);
    for (const name of classes) if (name) style.classes.add(name);
    return style;
  }

  build(): DecorationSet {
    for (const [from, { classes, quotes, depth, calloutColors, rightToLeft }] of this.styles) {
      const attributes: Record<string, string> = { class: [...classes].join(" ") };
      if (quotes || depth) attributes.style = `--quotes:${quotes};--depth:${depth}`;
      if (calloutColors.length)
        attributes.style += `;--outer-callout:${calloutColors[0]};--callout:${calloutColors.at(-1)}`;
      if (rightToLeft) attributes.dir = "auto";
      this.ranges.push(Decoration.line({ attributes }).range(from));
    }
    return Decoration.set(this.ranges, true);
  }
}
