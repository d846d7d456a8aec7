import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  closeBrackets,
  closeBracketsKeymap,
  currentCompletions,
  selectedCompletionIndex,
  setSelectedCompletion,
} from "@codemirror/autocomplete";
import { Compartment, EditorState, Prec } from "@codemirror/state";
import { type EditorView, keymap, tooltips } from "@codemirror/view";
import { api } from "../../bridge";
import { showError } from "../../components/toast";
import { noteContext } from "../../lib/noteContext";
import { getDirectory, getDisplayName } from "../../lib/paths";
import { findEnclosingNode } from "../../lib/syntaxTree";
import { restyleLinkAt } from "../restyleLink";

const isInCode = ({ state, pos }: CompletionContext) =>
  findEnclosingNode(state, pos, "FencedCode", "InlineCode") !== null;

/** Returns a completion's `apply`, which replaces the link target with `text` and puts the caret after the `]]`. */
const createLinkApplier = (text: string) => (view: EditorView, _: Completion, from: number, to: number) => {
  const [remainder = "", oldTarget = "", suffix = ""] =
    /^([^[\]|#]*)([|#][^[\]]*)?\]\]/.exec(view.state.sliceDoc(to, view.state.doc.lineAt(to).to)) ?? [];
  const target = suffix
    ? text.replace(/\|.*/, "")
    : findEnclosingNode(view.state, from, "Table")
      ? text.replace("|", "\\|")
      : text;
  const insert = remainder ? target : `${target}]]`;
  const anchor = from + target.length + suffix.length + 2;
  view.dispatch({
    changes: { from, to: to + oldTarget.length, insert },
    selection: { anchor },
    userEvent: "input.complete",
  });
  restyleLinkAt(view, from).catch(showError);
};

async function completeLinks(context: CompletionContext): Promise<CompletionResult | null> {
  const match = context.matchBefore(/\[\[[^[\]|]*/);
  if (!match || isInCode(context)) return null;
  const { path } = context.state.facet(noteContext);
  const from = match.from + 2;
  const query = match.text.slice(2);
  const hashIndex = query.indexOf("#");
  if (hashIndex >= 0) {
    const text = hashIndex
      ? (await api.ReadLinkTarget(path, query.slice(0, hashIndex))).text
      : context.state.doc.toString();
    const { headings, blocks } = await api.ParseOutline(text);
    const options = [
      // These characters would terminate the link or its heading fragment.
      ...(headings ?? []).map(({ text, level }) => ({
        label: text
          .replace(/[[\]|#^]+/g, " ")
          .replace(/\s+/g, " ")
          .trim(),
        detail: `H${level}`,
      })),
      ...(blocks ?? []).map(({ id, text }) => ({ label: `^${id}`, detail: text })),
    ];
    return {
      from: from + hashIndex + 1,
      options: options.map((option, i) => ({
        ...option,
        sortText: String(i).padStart(6, "0"),
        apply: createLinkApplier(option.label),
      })),
      validFor: /^[^[\]|]*$/,
    };
  }
  const options = ((await api.SuggestLinks(path, query)) ?? []).map(({ path, link, alias }) => ({
    label: alias || getDisplayName(path),
    detail: alias ? getDisplayName(path) : getDirectory(path),
    apply: createLinkApplier(alias ? `${link}|${alias}` : link),
  }));
  // The query is offered last, so that Enter can link to a note that does not exist yet.
  const isNewTarget = query.trim() && !options.some(({ label }) => label.toLowerCase() === query.toLowerCase());
  return {
    from,
    options: isNewTarget
      ? [...options, { label: query, detail: "New link", apply: createLinkApplier(query) }]
      : options,
    filter: false,
  };
}

export async function listTagCompletions(typedPrefix: string): Promise<Completion[]> {
  const tags = (await api.ListTags()) ?? [];
  // Autosave indexes the partly typed tag, so a tag with one use that `typedPrefix` starts with is excluded.
  return tags
    .filter(({ name, count }) => count > 1 || !typedPrefix.startsWith(name))
    .map(({ name, count }) => ({ label: name, detail: String(count) }));
}

async function completeTags(context: CompletionContext): Promise<CompletionResult | null> {
  const beforeCaret = context.state.sliceDoc(context.state.doc.lineAt(context.pos).from, context.pos);
  const typedTag = /(?:^|\s)#([\p{L}\p{M}\p{N}_/-]*)$/u.exec(beforeCaret)?.[1];
  // A single # at the start of a line may begin a heading.
  if (typedTag === undefined || beforeCaret.trim() === "#" || isInCode(context) || /\[\[[^\]]*$/.test(beforeCaret))
    return null;
  return {
    from: context.pos - typedTag.length,
    options: await listTagCompletions(typedTag),
    validFor: /^[\p{L}\p{M}\p{N}_/-]*$/u,
  };
}

type CompletionSource = (context: CompletionContext) => Promise<CompletionResult | null>;

const preselection = new Compartment();
const noPreselection = autocompletion({ selectOnOpen: false });

/**
 * Preselects the first suggestion only within `[[`, where the text is a search query. A tag or a field's value is
 * complete as typed, so Enter keeps it unless a suggestion was selected.
 */
const preselectInLinks = EditorState.transactionExtender.of(({ startState, newDoc, newSelection: { main } }) => {
  const beforeCaret = newDoc.sliceString(Math.max(0, main.head - 250), main.head);
  const isInLink = /\[\[[^[\]|\n]*$/.test(beforeCaret);
  const isPreselecting = preselection.get(startState) !== noPreselection;
  return isInLink === isPreselecting ? null : { effects: preselection.reconfigure(isInLink ? [] : noPreselection) };
});

function acceptSelectedOrFirst(view: EditorView): boolean {
  if (selectedCompletionIndex(view.state) === null && currentCompletions(view.state).length > 0)
    view.dispatch({ effects: setSelectedCompletion(0) });
  return acceptCompletion(view);
}

export const createCompletion = (...extraSources: CompletionSource[]) => [
  autocompletion({
    override: [completeLinks, completeTags, ...extraSources],
    icons: false,
    activateOnTypingDelay: 20,
    interactionDelay: 0,
  }),
  preselection.of(noPreselection),
  preselectInLinks,
  Prec.highest(keymap.of([{ key: "Tab", run: acceptSelectedOrFirst }, ...closeBracketsKeymap])),
  closeBrackets(),
  EditorState.languageData.of(() => [{ closeBrackets: { brackets: ["(", "[", "{"] } }]),
  tooltips({ position: "fixed" }),
];
