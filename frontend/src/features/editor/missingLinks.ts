import { api } from "../../bridge";
import { showError } from "../../components/toast";
import { isExternalUrl } from "../../lib/links";
import { getSourcePath } from "../../workspace/links";
import { onVaultChange } from "../../workspace/vaultChanges";
import { isReferenceLabel } from "./markdown/nodes";

const updateDelayMs = 150;

/**
 * Fades the links under `root` whose target does not exist. It uses a style rule, so the text, tables and
 * properties that contain links need not render again.
 */
export function fadeMissingLinks(root: HTMLElement, path: string, signal: AbortSignal) {
  const style = document.head.appendChild(document.createElement("style"));
  const isMissingByTarget = new Map<string, boolean>();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isCacheStale = false;

  async function updateStyleRule() {
    const links = [...root.querySelectorAll<HTMLElement>("[data-target]")].filter(
      (link) => getSourcePath(link) === path,
    );
    const targets = new Set(
      links
        .map((link) => link.dataset.target ?? "")
        .filter((target) => !isExternalUrl(target) && !isReferenceLabel(target)),
    );
    if (isCacheStale) isMissingByTarget.clear();
    isCacheStale = false;
    const uncheckedTargets = [...targets].filter((target) => !isMissingByTarget.has(target));
    const missingTargets = new Set(
      uncheckedTargets.length ? await api.FindUnresolvedLinks(path, uncheckedTargets) : [],
    );
    for (const target of uncheckedTargets) isMissingByTarget.set(target, missingTargets.has(target));
    const selectors = [...isMissingByTarget]
      .filter(([, isMissing]) => isMissing)
      .map(([target]) => `[data-target="${CSS.escape(target)}"]`);
    const rule = selectors.length
      ? `.note :is(${selectors.sort().join()}) { color: var(--muted); text-decoration-line: underline; text-decoration-style: dotted; }`
      : "";
    if (style.textContent !== rule) style.textContent = rule;
  }
  function scheduleUpdate(delayMs: number) {
    clearTimeout(timer);
    timer = setTimeout(() => updateStyleRule().catch(showError), delayMs);
  }

  const observer = new MutationObserver(() => scheduleUpdate(updateDelayMs));
  observer.observe(root, { childList: true, subtree: true, attributeFilter: ["data-target"] });
  const unsubscribe = onVaultChange(() => {
    isCacheStale = true;
    scheduleUpdate(updateDelayMs);
  });
  scheduleUpdate(0);
  signal.addEventListener("abort", () => {
    observer.disconnect();
    unsubscribe();
    clearTimeout(timer);
    style.remove();
  });
}
