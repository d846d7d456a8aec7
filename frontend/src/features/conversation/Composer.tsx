import { Plus } from "lucide-react";
import { type KeyboardEvent, useLayoutEffect, useRef, useState } from "react";
import { api, type State } from "../../bridge";
import { Button } from "../../components/Button";
import { useCombobox } from "../../components/useCombobox";
import { isComposing, isModPressed } from "../../lib/keys";
import { getDisplayName } from "../../lib/paths";
import { readPastedFiles } from "../../workspace/transfer";
import { useVaultQuery } from "../../workspace/useVaultQuery";
import { Chip } from "./Chip";
import { addAttachment, attachFiles, resolveAttachment, sendDraft } from "./composerActions";
import { stopConversation, updateDraft, usePanelStore } from "./panelStore";
import { ContextMeter, SetupMenus } from "./SetupMenus";
import { getSlashCommands } from "./slashCommands";
import { findCompletionTrigger, getSuggestions } from "./suggestions";
import { useOpenNote } from "./useOpenNote";

export const focusComposer = () => document.querySelector<HTMLElement>(".composer textarea")?.focus();

interface ComposerProps {
  state: State;
  /** The used fraction of the model's context window, from 0 to 1. */
  contextUsage?: number;
  /** Returns the prompt that was sent `offset` turns before the latest. */
  getEarlierPrompt(offset: number): string | undefined;
}

export function Composer({ state, contextUsage, getEarlierPrompt }: ComposerProps) {
  const { text, context } = usePanelStore(({ drafts }) => drafts[state.kind]);
  const textareaRef = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);
  const [isFocused, setFocused] = useState(false);
  const [dismissedOffset, setDismissedOffset] = useState(-1);
  const historyIndex = useRef(-1);
  const openNote = useOpenNote(state, isFocused);
  const setText = (text: string) => updateDraft(state.kind, () => ({ text }));

  const typedTrigger = isFocused ? findCompletionTrigger(text.slice(0, caret)) : "";
  const trigger = caret - typedTrigger.length === dismissedOffset ? "" : typedTrigger;
  const commands = getSlashCommands(state);
  const query = trigger && `${commands.length}${trigger}`;
  const suggestionQuery = useVaultQuery(query, () => getSuggestions(trigger, commands));
  const suggestions = (trigger && suggestionQuery.value) || [];
  const isCompleting = trigger !== "" && (suggestions.length > 0 || suggestionQuery.key !== query);
  const choice = useCombobox({
    optionCount: suggestions.length,
    query,
    isUpToDate: suggestionQuery.key === query,
    onSelect: applySuggestion,
  });

  function applySuggestion(index: number) {
    const suggestion = suggestions[index];
    if (!suggestion || !textareaRef.current) return;
    textareaRef.current.setRangeText(suggestion.text, caret - trigger.length, caret, "end");
    setText(textareaRef.current.value);
    setCaret(textareaRef.current.selectionStart);
    const item = suggestion.attachment;
    if (item) addAttachment(state, () => item);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event.nativeEvent) || event.shiftKey || isModPressed(event)) return;
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (isCompleting && event.key === "Escape") setDismissedOffset(caret - trigger.length);
    else if (isCompleting) return choice.inputProps.onKeyDown(event);
    else if (event.key === "Enter") {
      if (!event.repeat) sendDraft(state, openNote.item?.path ?? null); // the first keydown may have accepted a suggestion
    } else if (!step || !stepThroughHistory(step)) return;
    event.preventDefault();
  }

  /** Moves `step` entries through the prompt history. Returns false at its end, or if typed text would be replaced. */
  function stepThroughHistory(step: number): boolean {
    const currentIndex = text === "" ? -1 : historyIndex.current;
    const prompt = currentIndex + step === -1 ? "" : currentIndex + step >= 0 && getEarlierPrompt(currentIndex + step);
    if (typeof prompt !== "string" || (text !== "" && (currentIndex < 0 || text !== getEarlierPrompt(currentIndex))))
      return false;
    historyIndex.current = currentIndex + step;
    setText(prompt);
    return true;
  }

  useLayoutEffect(() => {
    if (!textareaRef.current) return;
    textareaRef.current.style.height = "";
    if (text) textareaRef.current.style.height = `${textareaRef.current.scrollHeight}px`;
  }, [text]);

  return (
    <div className="composer">
      {suggestions.length > 0 && (
        <div {...choice.listProps} className="suggestions">
          {suggestions.map(({ label, detail, icon: Icon }, index) => (
            // biome-ignore lint/a11y/noStaticElementInteractions: `option` sets its role; the handler only keeps the focus in the textarea
            <div
              key={`${label}\n${detail}`}
              {...choice.getOptionProps(index)}
              className="picker-item"
              onMouseDown={(event) => event.preventDefault()}
            >
              <Icon />
              <bdi className="truncate">{label}</bdi>
              <span className="truncate item-detail">{detail}</span>
            </div>
          ))}
        </div>
      )}
      <div className="chips">
        {openNote.item && (
          <Chip
            item={openNote.item}
            resolveItem={(item) => resolveAttachment(state, item)}
            onRemove={openNote.toggleIncluded}
          />
        )}
        {context.map((item, index) => (
          <Chip
            key={index}
            item={item}
            resolveItem={() => resolveAttachment(state, item)}
            onRemove={() => {
              openNote.excludeIfOpen(item);
              updateDraft(state.kind, () => ({ context: context.toSpliced(index, 1) }));
            }}
          />
        ))}
        {openNote.suggestedPath && (
          <button
            type="button"
            className="chip suggested"
            aria-label={`Attach ${getDisplayName(openNote.suggestedPath)}`}
            onClick={openNote.toggleIncluded}
          >
            <Plus />
            <bdi className="truncate">{getDisplayName(openNote.suggestedPath)}</bdi>
          </button>
        )}
      </div>
      <textarea
        {...choice.inputProps}
        ref={textareaRef}
        rows={1}
        spellCheck
        aria-label={state.kind === "agent" ? "Message to the agent" : "Message to the chat"}
        placeholder={
          state.running
            ? "Write the next message; it will wait its turn"
            : `Ask, or type @ for a note${state.kind === "agent" ? " and / for a command" : ""}`
        }
        value={text}
        onChange={({ target }) => {
          if (!text) api.PrewarmSession(state.id);
          if (!findCompletionTrigger(target.value.slice(0, target.selectionStart))) setDismissedOffset(-1);
          setFocused(true); // React reports no focus event when a closing dialog returns the focus
          setText(target.value);
          setCaret(target.selectionStart);
        }}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
        onFocus={() => setFocused(true)}
        onBlur={() => setFocused(false)}
        onKeyDown={onKeyDown}
        onPaste={(event) => attachFiles(state, event, readPastedFiles(event.clipboardData))}
      />
      <div className="composer-bar">
        <SetupMenus state={state} />
        {contextUsage !== undefined && <ContextMeter usage={contextUsage} />}
        {state.running ? (
          <Button onClick={() => stopConversation(state)}>
            Stop <kbd>Esc</kbd>
          </Button>
        ) : (
          <Button
            kind={text.trim() ? "primary" : "plain"}
            disabled={!text.trim()}
            onClick={() => sendDraft(state, openNote.item?.path ?? null)}
          >
            Send
          </Button>
        )}
      </div>
    </div>
  );
}
