import { ArrowDown } from "lucide-react";
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button } from "../../components/Button";

interface ScrollerProps {
  /** A change of this value scrolls back to the end. */
  resetKey: number;
  isBusy: boolean;
  /** Resolves once the earlier turns have rendered. Absent if there are none. */
  loadEarlierTurns?(): Promise<void>;
  /** The number of a turn to scroll to. Earlier turns are loaded until it appears; then `onRevealed` is called. */
  turnToReveal?: number;
  onRevealed(): void;
  children: ReactNode;
}

const highlightMs = 2000;

/** Stays pinned to the end as its content grows, until the user scrolls up. */
export function Scroller({ resetKey, isBusy, loadEarlierTurns, turnToReveal, onRevealed, children }: ScrollerProps) {
  const viewportRef = useRef<HTMLDivElement>(null);
  const lastScrollTop = useRef(0);
  const isLoading = useRef(false);
  const [unpinnedKey, setUnpinnedKey] = useState<number | null>(null);
  const isPinned = unpinnedKey !== resetKey;

  useLayoutEffect(() => {
    const viewport = viewportRef.current;
    if (!viewport?.firstElementChild || !isPinned) return;
    const observer = new ResizeObserver(() => {
      viewport.scrollTop = viewport.scrollHeight;
      lastScrollTop.current = viewport.scrollTop;
    });
    observer.observe(viewport);
    observer.observe(viewport.firstElementChild);
    return () => observer.disconnect();
  }, [isPinned]);

  useEffect(() => {
    if (!turnToReveal) return;
    const turn = viewportRef.current?.querySelector<HTMLElement>(`[aria-label="Turn ${turnToReveal}"]`);
    if (isPinned) setUnpinnedKey(resetKey);
    else if (!turn && loadEarlierTurns) loadEarlierTurns().catch(onRevealed);
    else {
      turn?.scrollIntoView({ block: "start" });
      turn?.querySelector(".prompt")?.animate({ borderColor: ["var(--accent)", "var(--accent)"] }, highlightMs);
      const viewport = viewportRef.current;
      if (viewport && viewport.scrollHeight <= viewport.clientHeight) setUnpinnedKey(null);
      onRevealed();
    }
  });

  // Called on input events, not scroll events: pinning would cancel a smooth scroll before it had moved.
  const unpinFromEnd = () => viewportRef.current?.scrollTop && flushSync(() => setUnpinnedKey(resetKey));

  async function showEarlierTurns(viewport: HTMLElement) {
    if (!loadEarlierTurns || isLoading.current) return;
    isLoading.current = true;
    unpinFromEnd();
    const firstTurn = viewport.querySelector<HTMLElement>("article");
    const previousOffsetTop = firstTurn?.offsetTop ?? 0;
    await loadEarlierTurns().finally(() => {
      isLoading.current = false;
    });
    viewport.scrollTop += (firstTurn?.offsetTop ?? 0) - previousOffsetTop;
  }

  function onScroll(viewport: HTMLElement) {
    const scrollDelta = viewport.scrollTop - lastScrollTop.current;
    lastScrollTop.current = viewport.scrollTop;
    if (scrollDelta > 0 && viewport.scrollHeight - viewport.scrollTop - viewport.clientHeight < 30)
      setUnpinnedKey(null);
    if (scrollDelta < 0 && !isPinned && viewport.scrollTop < 200) showEarlierTurns(viewport);
  }

  return (
    <div className="scroller">
      <div
        ref={viewportRef}
        className="transcript"
        role="log"
        aria-label="Conversation"
        aria-live="off"
        aria-busy={isBusy}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        onWheel={({ deltaY }) => deltaY < 0 && unpinFromEnd()}
        onTouchMove={unpinFromEnd}
        onKeyDown={({ key }) => ["ArrowUp", "PageUp", "Home"].includes(key) && unpinFromEnd()}
        // The target is the scroll bar, or a row that is about to expand and should stay in view.
        onMouseDown={({ target }) =>
          (target === viewportRef.current || (target as Element).closest(".step-line")) && unpinFromEnd()
        }
        onScroll={({ currentTarget }) => onScroll(currentTarget)}
      >
        <div className="turns">
          {loadEarlierTurns && (
            <Button kind="quiet" onClick={() => viewportRef.current && showEarlierTurns(viewportRef.current)}>
              Show earlier turns
            </Button>
          )}
          {children}
        </div>
      </div>
      {!isPinned && (
        <Button className="to-end" onClick={() => setUnpinnedKey(null)}>
          <ArrowDown /> To the end
        </Button>
      )}
    </div>
  );
}
