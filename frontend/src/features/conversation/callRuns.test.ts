import * as fc from "fast-check";
import { expect, test } from "vitest";
import { getDisplayName } from "../../lib/paths";
import { getQueuePosition } from "./approvalQueue";
import { foldCallRuns, getRunLabel } from "./callRuns";
import { createTranscript } from "./transcript";

const createCall = (toolKind, pastVerb, object, path, status = "ok") => ({
  kind: "call",
  key: `${pastVerb} ${object} ${path}`,
  toolKind,
  paths: path ? [path] : [],
  view: { label: { verb: pastVerb, past_verb: pastVerb, object, path } },
  done: { status },
});

test.each([
  ["Set os: macOS in 3 notes", (index) => createCall("edit", "Set", "os: macOS in", `${index}.md`)],
  ["Edited 3 notes", (index) => createCall("edit", "Set", `rank: ${index} in`, `${index}`)],
  ["Edited Plan 3 times", () => createCall("edit", "Edited", "", "Work/Plan.md")],
  ["Read 3 files", (index) => createCall("read", "Read", "", `${index}.pdf`)],
  ["Ran 3 commands", (index) => createCall("execute", "Ran", `echo ${index}`)],
  ["Searched 3 times", (index) => createCall("search", "Searched", `word${index}`)],
])("a run is labelled %s", (expected, createNthCall) => {
  const [run] = foldCallRuns([0, 1, 2].map(createNthCall), new Set());
  const { past_verb, object } = getRunLabel(run.calls, getDisplayName);
  expect(`${past_verb} ${object}`).toBe(expected);
});

test("folding keeps every item in order, and never hides a call that did not succeed", () => {
  const item = fc.constantFrom(
    createCall("read", "Read", "", "A.md"),
    createCall("edit", "Edited", "", "A.md"),
    createCall("edit", "Edited", "", "A.md", "denied"),
    { kind: "text", key: "text" },
  );
  fc.assert(
    fc.property(fc.array(item, { size: "medium" }), (items) => {
      const folded = foldCallRuns(items, new Set());
      expect(folded.flatMap((step) => step.calls ?? step)).toEqual(items);
      for (const { calls } of folded.filter(({ kind }) => kind === "run")) {
        expect(calls.every(({ done, toolKind }) => done.status === "ok" && toolKind === calls[0].toolKind)).toBe(true);
      }
    }),
    { seed: 1 },
  );
});

test("the queue counts the calls that have not asked yet, and restarts with the next batch", () => {
  const events = [];
  const startCall = (id, kind) => events.push({ type: "ToolStart", id }, { type: "ToolInput", id, kind });
  const finishCall = (id) => events.push({ type: "Answer", id }, { type: "ToolDone", id, status: "ok" });
  function requestApproval(id) {
    events.push({ type: "Ask", id, call: id });
    const [turn] = createTranscript({ events: events.map((event) => ({ ...event, turn: 1 })), from: 0, to: 0 }).turns;
    return getQueuePosition(turn, turn.asks[0]);
  }
  startCall("a", "edit");
  startCall("b", "edit");
  startCall("read", "read");
  expect(requestApproval("a")).toEqual({ position: 1, count: 2 });
  finishCall("a");
  expect(requestApproval("b")).toEqual({ position: 2, count: 2 });
  finishCall("b");
  finishCall("read");
  startCall("c", "edit");
  expect(requestApproval("c")).toEqual({ position: 1, count: 1 });
});
