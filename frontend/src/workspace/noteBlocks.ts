// The registry of components that other features render inside a note. App.tsx fills it before the session starts.

import type { ComponentType } from "react";

export interface NoteBlockProps {
  /** The text of the fence, or the target of the embed with its #fragment. */
  source: string;
  /** The note that contains the block. */
  notePath: string;
  /** Replaces the text of the fence. It is undefined for an embed, and in a note that cannot be edited. */
  replaceSource?(source: string): void;
}

/** The component renders in a React root of its own, and stays mounted while its source is replaced. */
export interface NoteBlock {
  /** Names the block in an error message, as in "The view". */
  label: string;
  View: ComponentType<NoteBlockProps>;
}

const fences: (NoteBlock & { language: string })[] = [];
const embeds: (NoteBlock & { matchesPath(path: string): boolean })[] = [];

/** Renders every closed fence whose info string is `language`, in lower case, unless the caret is in it. */
export function registerFence(fence: (typeof fences)[number]) {
  fences.push(fence);
}

/** Renders every embed whose target, without its #fragment, `matchesPath` accepts. */
export function registerEmbed(embed: (typeof embeds)[number]) {
  embeds.push(embed);
}

export const findFence = (language: string): NoteBlock | undefined =>
  fences.find((fence) => fence.language === language.toLowerCase());

export const findEmbed = (target: string): NoteBlock | undefined =>
  embeds.find((embed) => embed.matchesPath(target.replace(/#.*/, "")));
