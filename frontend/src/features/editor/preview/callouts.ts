// The colour and icon of each type of callout.

import {
  Bug,
  Check,
  CircleCheck,
  CircleHelp,
  ClipboardList,
  Flame,
  Info,
  List,
  type LucideIcon,
  Pencil,
  Quote,
  TriangleAlert,
  X,
  Zap,
} from "lucide-react";
import { createIconElement } from "../../../components/iconElement";
import { createElement } from "../../../lib/element";
import { Widget } from "./widgets";

type CalloutType = [kinds: string, color: string, icon: LucideIcon];

const defaultType: CalloutType = ["note", "blue", Pencil];

const calloutTypes: CalloutType[] = [
  ["info", "blue", Info],
  ["todo", "blue", CircleCheck],
  ["abstract summary tldr", "teal", ClipboardList],
  ["tip hint important", "teal", Flame],
  ["success check done", "green", Check],
  ["question help faq", "orange", CircleHelp],
  ["warning caution attention", "orange", TriangleAlert],
  ["failure fail missing", "red", X],
  ["danger error", "red", Zap],
  ["bug", "red", Bug],
  ["example", "purple", List],
  ["quote cite", "gray", Quote],
];

const typesByKind = new Map(calloutTypes.flatMap((type) => type[0].split(" ").map((kind) => [kind, type] as const)));

/** In `[!tip|wide]`, the text after the pipe is for a theme's CSS. */
const normalizeKind = (kind: string) => kind.toLowerCase().replace(/\|.*/, "");

const getCalloutType = (kind: string) => typesByKind.get(normalizeKind(kind)) ?? defaultType;

/** Returns a CSS colour. */
export const getCalloutColor = (kind: string) => `var(--callout-${getCalloutType(kind)[1]})`;

export class CalloutIcon extends Widget<[kind: string, isUntitled: boolean]> {
  toDOM() {
    const [kind, isUntitled] = this.values;
    const icon = createIconElement(getCalloutType(kind)[2]);
    icon.title = normalizeKind(kind);
    return createElement("span", "md-callout-kind", icon, isUntitled ? icon.title : "");
  }
}
