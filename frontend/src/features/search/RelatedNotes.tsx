import { useEffect, useRef, useState } from "react";
import { api, type Mention } from "../../bridge";
import { Button } from "../../components/Button";
import { showError } from "../../components/toast";
import { saveAllDocuments } from "../../documents/documentStore";
import { isModPressed } from "../../lib/keys";
import { getDirectory } from "../../lib/paths";
import { stripMarkdown } from "../../lib/text";
import { useVaultQuery } from "../../workspace/useVaultQuery";
import { openFile } from "../../workspace/workspace";
import "./relatedNotes.css";

const pageSize = 5;
const refreshDelayMs = 1000;

/**
 * Lists the unlinked mentions of the note at `path`, and its related notes. Both take a scan of the vault, so they
 * are loaded only while the end of the note is in view.
 */
export function RelatedNotes({ path }: { path: string }) {
  const element = useRef<HTMLDivElement>(null);
  const [isInView, setInView] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => setInView(entries.at(-1)?.isIntersecting ?? false));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={element}>
      <Lists key={path} path={path} isInView={isInView} />
    </div>
  );
}

async function loadLists(path: string, limit: number) {
  const [mentions, related] = await Promise.all([api.ListMentions(path, limit), api.ListRelatedNotes(path)]);
  return { mentions: mentions.items ?? [], hasMoreMentions: mentions.truncated, related: related ?? [] };
}

function Lists({ path, isInView }: { path: string; isInView: boolean }) {
  const [limit, setLimit] = useState(pageSize);
  const [linkCount, setLinkCount] = useState(0);
  const key = `${limit} ${linkCount} ${isInView}`;
  const loaded = useRef<{ key: string; lists: Awaited<ReturnType<typeof loadLists>> }>(undefined);
  const result = useVaultQuery(key, async () => {
    if (!isInView) return loaded.current?.lists;
    // The same key means that the vault changed, as it does at every autosave.
    if (loaded.current?.key === key) await new Promise((resolve) => setTimeout(resolve, refreshDelayMs));
    loaded.current = { key, lists: await loadLists(path, limit) };
    return loaded.current.lists;
  });
  const [isLinking, setLinking] = useState(false);
  const isBusy = isLinking || result.key !== key;

  async function linkMention(mention: Mention) {
    setLinking(true);
    try {
      await saveAllDocuments();
      await api.LinkMention(mention.path, mention.id, path);
    } catch (error) {
      showError(error);
    }
    setLinkCount((count) => count + 1);
    setLinking(false);
  }

  if (result.errorMessage) return <p className="backlinks muted">{result.errorMessage}</p>;
  if (!result.value) return null;
  const { mentions, hasMoreMentions, related } = result.value;
  return (
    <>
      {mentions.length > 0 && (
        <section className="backlinks mentions" aria-label="Unlinked mentions">
          <h2>Unlinked mentions</h2>
          <ul>
            {mentions.map((mention, index) => (
              // Keyed by position, so that the focus passes to the next mention when one is linked.
              <MentionRow key={index} mention={mention} isBusy={isBusy} onLink={() => linkMention(mention)} />
            ))}
          </ul>
          {hasMoreMentions && (
            <Button kind="quiet" onClick={() => setLimit(limit * 4)}>
              Show more
            </Button>
          )}
        </section>
      )}
      {related.length > 0 && (
        <section className="backlinks related-notes" aria-label="Related notes">
          <h2>Related notes</h2>
          <ul>
            {related.map((note) => (
              <li key={note.path}>
                <button
                  type="button"
                  title={note.path}
                  onClick={(event) => openFile(note.path, { newTab: isModPressed(event), focus: true })}
                >
                  <bdi className="backlink-title">{note.title}</bdi> <bdi>{getDirectory(note.path)}</bdi>
                </button>
              </li>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}

function MentionRow({ mention, isBusy, onLink }: { mention: Mention; isBusy: boolean; onLink(): void }) {
  const marker = "\0"; // in no note; emphasis may span the mention, so the sentence is stripped as a whole
  const [before, after] = stripMarkdown(mention.before + marker + mention.after).split(marker);
  return (
    <li>
      <button
        type="button"
        title={mention.path}
        onClick={(event) => openFile(mention.path, { line: mention.line, newTab: isModPressed(event), focus: true })}
      >
        <bdi className="backlink-title">{mention.title}</bdi>{" "}
        <bdi>
          {before}
          <mark>{mention.text}</mark>
          {after}
        </bdi>
      </button>
      <Button
        className="link-mention"
        aria-label={`Link the mention on line ${mention.line} of ${mention.title}`}
        aria-disabled={isBusy}
        // The second click of a double click would reach the mention that has taken this row.
        onClick={(event) => !isBusy && event.detail < 2 && onLink()}
      >
        Link
      </Button>
    </li>
  );
}
