import { useEffect, useState } from "react";
import { flushSync } from "react-dom";
import { api, type Page } from "../../bridge";
import { poll } from "../../bridge/poll";
import { formatError } from "../../components/toast";
import { appendPage, createTranscript, keepLastTurns, prependPage, type Transcript } from "./transcript";

const maxRetainedTurns = 10;

const typingPauseMs = 250;
let lastInputTime = Number.NEGATIVE_INFINITY;
let resumeAfterInput: (() => void) | undefined;

addEventListener("input", ({ target }) => {
  if (target instanceof Element && target.closest(".panel")) return;
  lastInputTime = performance.now();
  const pendingResume = resumeAfterInput;
  resumeAfterInput = undefined;
  if (pendingResume) requestAnimationFrame(() => setTimeout(pendingResume));
});

/**
 * While the user types in a note, defers rendering until just after a keystroke, where it is least likely to delay the
 * next one.
 */
function waitForTypingGap() {
  if (performance.now() - lastInputTime > typingPauseMs) return;
  return new Promise<void>((resume) => {
    resumeAfterInput = resume;
    setTimeout(resume, typingPauseMs);
  });
}

/**
 * Long-polls the log of conversation `id`. The next page is requested after the previous one has rendered, so slow
 * rendering lags but drops no event.
 */
export function useTranscript(id: string) {
  const [transcript, setTranscript] = useState<Transcript>();
  const [errorMessage, setErrorMessage] = useState("");
  const updateTranscript = (update: (current: Transcript) => Transcript) =>
    setTranscript((current) => current && update(current));

  useEffect(() => {
    let isActive = true;
    let position: number | undefined;
    const fetchNextPage = () =>
      position === undefined ? api.ReadEventsBefore(id, -1) : api.WaitForEventsAfter(id, position);
    function renderPage(page: Page) {
      position = page.to;
      flushSync(() => setTranscript((current) => (current ? appendPage(current, page) : createTranscript(page))));
      return waitForTypingGap();
    }
    poll(fetchNextPage, renderPage, () => isActive).catch((error) => isActive && setErrorMessage(formatError(error)));
    return () => {
      isActive = false;
    };
  }, [id]);

  return {
    transcript,
    errorMessage,
    async loadEarlierTurns() {
      const page = await api.ReadEventsBefore(id, transcript?.from ?? 0);
      flushSync(() => updateTranscript((current) => prependPage(current, page)));
    },
    dropEarlierTurns: () => updateTranscript((current) => keepLastTurns(current, maxRetainedTurns)),
  };
}
