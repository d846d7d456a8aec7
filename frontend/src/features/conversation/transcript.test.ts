import * as fc from "fast-check";
import { expect, test } from "vitest";
import { appendToBlocks, splitIntoChunks } from "./blocks";
import { appendPage, createTranscript, getReplyText, keepLastTurns, prependPage } from "./transcript";

const propertyOptions = { seed: 1 };

function createLog(...bodies) {
  let turn = 0;
  return bodies.map(([type, body], index) => {
    if (type === "Prompt") turn++;
    return { type, seq: index + 1, turn, time: "2027-01-01T00:00:00Z", conversation: "c", ...body };
  });
}

const createPage = (events, from = 0, to = events.length) => ({ events: events.slice(from, to), from, to });
const createDelta = (block, text, parent) => ["TextDelta", { block, text, parent }];
const promptEvent = ["Prompt", { text: "Hello" }];
const doneEvent = ["Done", { reason: "completed" }];
const createCallEvents = (id, kind) => [
  ["ToolStart", { id, name: "tool" }],
  ["ToolInput", { id, title: "Use tool", kind }],
  ["ToolDone", { id, status: "ok", output: "" }],
];

const markdown = fc.string({
  unit: fc.constantFrom("word ", "\n", "\n\n", "```", "$$", "- ", "  ", "1. ", "~~~", ". ", "x".repeat(1500)),
  size: "medium",
});

test("blocks do not depend on delta boundaries, and lose no text", async () => {
  await fc.assert(
    fc.property(markdown, fc.integer({ min: 1, max: 9 }), (expected, size) => {
      const deltas = expected.match(new RegExp(`x+|.{1,${size}}`, "gs")) ?? [];
      const blocks = deltas.reduce(appendToBlocks, [""]);
      expect(blocks).toEqual(appendToBlocks([], expected));
      expect(blocks.flatMap(splitIntoChunks).join("")).toBe(expected);
    }),
    propertyOptions,
  );
});

test("a block never ends inside code, a formula or a list item", () => {
  const blocks = [
    "One\n\n",
    "```js\na\n\nb\n```\n\n",
    "$$\nx\n\ny\n$$\n\n",
    "$$z$$\n\n",
    "- item\n\n  more\n\n",
    "End",
  ];
  expect(appendToBlocks([], blocks.join(""))).toEqual(blocks);
});

test("the transcript does not depend on page boundaries", async () => {
  const turn = fc
    .array(fc.tuple(fc.constantFrom("a", "b"), fc.constantFrom("x", "\n\n", "y ")))
    .map((deltas) => [
      promptEvent,
      ...deltas.map(([block, delta]) => createDelta(block, delta)),
      ...createCallEvents("t", "read"),
      doneEvent,
    ]);
  await fc.assert(
    fc.property(
      fc.array(turn, { minLength: 1 }),
      fc.nat(),
      fc.integer({ min: 1, max: 4 }),
      (turns, splitSeed, maxTurns) => {
        const events = createLog(...turns.flat());
        const expected = createTranscript(createPage(events));
        const index = splitSeed % events.length;
        const before = createTranscript(createPage(events, 0, index));
        const snapshot = structuredClone(before);
        expect(appendPage(before, createPage(events, index))).toEqual(expected);
        expect(before).toEqual(snapshot);
        const tail = keepLastTurns(expected, maxTurns);
        expect(tail.turns).toHaveLength(Math.min(maxTurns, turns.length));
        expect(prependPage(tail, createPage(events, 0, tail.from))).toEqual(expected);
      },
    ),
    propertyOptions,
  );
});

test("the reply excludes retracted text and subagent text", () => {
  const events = createLog(
    promptEvent,
    createDelta("1", "Lost"),
    ["Retract", { blocks: ["1"] }],
    createDelta("2", "Aside", "t"),
    createDelta("3", "Kept"),
  );
  expect(getReplyText(createTranscript(createPage(events)).turns[0])).toBe("Kept");
});

test("finished turns keep their identity, so they are not re-rendered", () => {
  const events = createLog(
    promptEvent,
    createDelta("1", "a"),
    doneEvent,
    promptEvent,
    createDelta("2", "b"),
    createDelta("2", "c"),
  );
  const before = createTranscript(createPage(events, 0, 5));
  expect(appendPage(before, createPage(events, 5)).turns[0]).toBe(before.turns[0]);
});

test("the task list carries over between turns", () => {
  const events = createLog(
    promptEvent,
    ...createCallEvents("a", "task"),
    ...createCallEvents("b", "task"),
    doneEvent,
    promptEvent,
    ...createCallEvents("c", "task"),
    ...createCallEvents("d", "task"),
  );
  const calls = {
    a: { task: { created: true, id: "1", subject: "Read" } },
    b: { task: { created: true, id: "2", subject: "File" } },
    c: { task: { id: "1", status: "completed" } },
    d: { task: { id: "2", status: "deleted" } },
  };
  const [first, second] = createTranscript({ ...createPage(events), calls }).turns;
  expect(first.tasks.map(({ status }) => status)).toEqual(["pending", "pending"]);
  expect(second.tasks).toEqual([{ id: "1", subject: "Read", status: "completed" }]);
});

test("a turn whose prompt is corrupt is still listed", () => {
  const events = createLog(promptEvent, doneEvent, promptEvent, createDelta("1", "Kept"), doneEvent).toSpliced(2, 1);
  expect(createTranscript(createPage(events)).turns.map(getReplyText)).toEqual(["", "Kept"]);
});

test("a very long paragraph is split between sentences", () => {
  const blocks = appendToBlocks([], "It goes on. ".repeat(1000));
  expect(blocks.map((block) => block.slice(0, 2) + block.slice(-4))).toEqual(["Iton. ", "Iton. ", "Iton. "]);
});
