// Paths are relative to the vault, with forward slashes. The root directory is "".

export const isNote = (path: string) => /\.md$/i.test(path);

export const isImage = (path: string) => /\.(avif|bmp|gif|jpe?g|png|svg|webp)$/i.test(path);

/** A Base, or one of Tolaria's saved views. */
export const isViewFile = (path: string) => /\.base$|^views\/[^/]+\.ya?ml$/i.test(path);

/** The extensions of text formats and source code. SVG is an image. */
const textExtensions = new Set(
  `base bash bat bib c cc cfg clj conf cpp cs css csv dart diff el ex fish go gradle graphql h hpp hs htm html ics ini
  java jl js json jsonc jsonl jsx kt less log lua m markdown mdx mjs ml ndjson org patch php pl properties proto ps1 py
  r rb rs rst scala scss sh sql srt svelte swift tex text tf toml ts tsv tsx txt typ vim vtt vue xml yaml yml zig
  zsh`.split(/\s+/),
);

/** Whether `path` is a text file other than a note. */
export const isTextFile = (path: string) =>
  textExtensions.has(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "") ||
  /(^|\/)(LICENSE|README|Makefile|Dockerfile)$/.test(path);

export const getBaseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export const getDirectory = (path: string) => path.slice(0, Math.max(path.lastIndexOf("/"), 0));

export const joinPath = (directory: string, name: string) => (directory ? `${directory}/${name}` : name);

/** The name that the window displays. It omits a note's extension. */
export const getDisplayName = (path: string) => getBaseName(path.replace(/\/$/, "")).replace(/\.md$/i, "");

export const getViewName = (path: string) => getBaseName(path).replace(/\.\w+$/, "");

/** Whether `path` equals `ancestor` or is inside it. */
export const isWithin = (path: string, ancestor: string) =>
  ancestor === "" || path === ancestor || path.startsWith(`${ancestor}/`);

/** The value of `path` after the file or directory `from` has moved to `to`. */
export const applyMove = (path: string, from: string, to: string) =>
  isWithin(path, from) ? to + path.slice(from.length) : path;

export interface PathMove {
  from: string;
  to: string;
}

/** The value of `path` after each of `moves`, in order. */
export const movePath = (path: string, moves: PathMove[]) =>
  moves.reduce((current, { from, to }) => applyMove(current, from, to), path);

/** Describes the source or destination of a move by the part of `path` that differs from `otherPath`. */
export function describeMoveEndpoint(path: string, otherPath: string): string {
  const directory = getDirectory(path);
  const name = getDisplayName(path);
  if (directory === getDirectory(otherPath)) return name;
  let commonAncestor = directory;
  while (!isWithin(getDirectory(otherPath), commonAncestor)) commonAncestor = getDirectory(commonAncestor);
  const relativeDirectory = directory.slice(commonAncestor ? commonAncestor.length + 1 : 0) || getBaseName(directory);
  if (name !== getDisplayName(otherPath)) return joinPath(relativeDirectory, name);
  return joinPath(relativeDirectory, "") || "the top of the vault";
}
