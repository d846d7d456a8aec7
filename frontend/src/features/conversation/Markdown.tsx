// Model output as Markdown. HTML in it stays text, and an image from outside the vault is only a link.

import { memo, useLayoutEffect, useRef } from "react";
import ReactMarkdown, { type Components, type Options } from "react-markdown";
import remarkCjkFriendly from "remark-cjk-friendly/parseOnly";
import remarkCjkStrikethrough from "remark-cjk-friendly-gfm-strikethrough/parseOnly";
import remarkGfm from "remark-gfm";
import remarkMath from "remark-math";
import remend from "remend";
import { getImageUrl } from "../../bridge";
import { renderFormula } from "../../components/formula";
import { decodePercentEscapes } from "../../workspace/links";
import { splitIntoChunks } from "./blocks";
import { NoteLink } from "./NoteLink";
import { maskSpans } from "./replySyntax";
import { TextActions } from "./TextActions";

function Formula({ source, isDisplay }: { source: string; isDisplay: boolean }) {
  const containerRef = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    if (containerRef.current) renderFormula(containerRef.current, source, isDisplay);
  }, [source, isDisplay]);
  return <span ref={containerRef} className="formula" />;
}

const components: Components = {
  a({ node, href, children }) {
    const noteTarget = node?.properties.dataNote;
    if (typeof noteTarget === "string") return <NoteLink target={noteTarget}>{children}</NoteLink>;
    return (
      <a href={href || undefined} title={href}>
        {children}
      </a>
    );
  },
  img({ src = "", alt }) {
    if (src && !/^([a-z][\w+.-]*:|\/\/)/i.test(src))
      return <img src={getImageUrl(decodePercentEscapes(src))} alt={alt} />;
    return (
      <a href={src || undefined} title={src}>
        Image: {alt || src}
      </a>
    );
  },
  code({ className, children }) {
    if (!className?.includes("math-")) return <code>{children}</code>;
    return <Formula source={String(children)} isDisplay={className.includes("math-display")} />;
  },
  pre({ node }) {
    const code = node?.children[0];
    if (code?.type !== "element") return null;
    const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
    if (String(code.properties.className).includes("language-math")) return <Formula source={text} isDisplay />;
    return (
      <div className="code-block">
        <pre>{text}</pre>
        <div className="actions">
          <TextActions subject="code" getText={() => text.trimEnd()} />
        </div>
      </div>
    );
  },
};

const plugins = [
  remarkGfm,
  remarkCjkFriendly,
  remarkCjkStrikethrough,
  [remarkMath, { singleDollarTextMath: false }],
] satisfies Options["remarkPlugins"];

const closeMarkup = (text: string) =>
  remend(text.replace(/!?\[\[([^[\]\n]*)\]?$/, "$1"), { linkMode: "text-only", katex: false });

type BlockProps = { text: string; isRaw?: boolean; isOpen?: boolean };

const Block = memo(({ text, isRaw, isOpen }: BlockProps) => {
  if (isRaw)
    return (
      <div dir="auto" className="raw">
        {text}
      </div>
    );
  const { maskedText, expandSpans } = maskSpans(text);
  return (
    <div dir="auto">
      <ReactMarkdown remarkPlugins={[...plugins, expandSpans]} components={components}>
        {isOpen ? closeMarkup(maskedText) : maskedText}
      </ReactMarkdown>
    </div>
  );
});

// Blocks are rendered in groups, so that neither React nor layout traverses all of a long reply.
const groupSize = 8;

/** Marks `group` as offscreen while it is far from the viewport, where it keeps its height and skips layout. */
function observeVisibility(group: HTMLElement | null) {
  if (!group) return;
  const observer = new IntersectionObserver(
    (entries) => {
      const { isIntersecting, boundingClientRect: rect } = entries.at(-1) as IntersectionObserverEntry;
      group.style.setProperty("--height", `${rect.height}px`);
      group.classList.toggle("offscreen", !isIntersecting && rect.height > 0);
    },
    { root: group.closest(".transcript"), rootMargin: "600px" },
  );
  observer.observe(group);
  return () => observer.disconnect();
}

const BlockGroup = memo(
  ({ blocks }: { blocks: BlockProps[] }) => (
    <div ref={observeVisibility}>
      {blocks.map((block, index) => (
        <Block key={index} {...block} />
      ))}
    </div>
  ),
  ({ blocks: previous }, { blocks: next }) =>
    previous.length === next.length &&
    previous.every(
      ({ text, isRaw, isOpen }, index) =>
        text === next[index]?.text && isRaw === next[index]?.isRaw && isOpen === next[index]?.isOpen,
    ),
);

function toBlockProps(blocks: string[], isStreaming: boolean): BlockProps[] {
  // A footnote or a reference link is defined in one block and used in another.
  if (!isStreaming)
    return (blocks.some((block) => /^\[.+\]: /m.test(block)) ? [blocks.join("")] : blocks).map((text) => ({ text }));
  const [start = "", ...rest] = splitIntoChunks(blocks.at(-1) ?? "");
  return [
    ...blocks.slice(0, -1).map((text) => ({ text })),
    { text: start, isOpen: true },
    ...rest.map((text) => ({ text, isRaw: true })),
  ];
}

/** While `isStreaming`, the last block is incomplete, and its unterminated markup is closed automatically. */
export function Markdown({
  blocks,
  isStreaming = false,
  className = "",
}: {
  blocks: string[];
  isStreaming?: boolean;
  className?: string;
}) {
  const blockProps = toBlockProps(blocks, isStreaming);
  const groupOffsets = Array.from(
    { length: Math.ceil(blockProps.length / groupSize) },
    (_, group) => group * groupSize,
  );
  return (
    <div className={`markdown ${className}`}>
      {groupOffsets.map((start) => (
        <BlockGroup key={start} blocks={blockProps.slice(start, start + groupSize)} />
      ))}
    </div>
  );
}
