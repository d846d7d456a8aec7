import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { externalChange } from "../../lib/textChanges";
import { getMarks, setTracked, trackingField } from "./marks";

const pieces = [
  { unchanged: "It costs ", old: "ten", new: "nine" },
  { unchanged: " euros.\n", old: "", new: "One.\nTwo.\nThree." },
  { unchanged: "\n", old: "", new: "" },
];
const savedText = "It costs nine euros.\nOne.\nTwo.\nThree.\n";

const createTrackedState = (doc) =>
  EditorState.create({ doc, extensions: trackingField }).update({
    effects: setTracked.of({ op: "modified", hunks: pieces }),
  }).state;
const describeMarks = (state) =>
  getMarks(state).map(({ from, to, oldText }) => `${oldText}>${state.sliceDoc(from, to)}`);
const insertBefore = (state, before, insert) =>
  state.update({ changes: { from: state.sliceDoc().indexOf(before), insert } }).state;

test("text typed next to a change is not part of it", () => {
  const state = insertBefore(insertBefore(createTrackedState(savedText), "nine", "about "), " euros", " whole");
  expect(describeMarks(state)).toEqual(["ten>nine", ">One.\nTwo.\nThree."]);
});

test("typing inside a change ends it for that line", () => {
  expect(describeMarks(insertBefore(createTrackedState(savedText), "wo.", "w"))).toEqual([
    "ten>nine",
    ">One.",
    ">Three.",
  ]);
});

test("changes are mapped into text that is newer or older than the file", () => {
  expect(describeMarks(createTrackedState(`Typed. ${savedText}`))[0]).toBe("ten>nine");
  const staleState = createTrackedState("It costs ten euros.\n\n");
  expect(describeMarks(staleState)).toEqual([]);
  const changes = { from: 0, to: staleState.doc.length, insert: savedText };
  expect(describeMarks(staleState.update({ changes, annotations: externalChange.of(true) }).state)).toHaveLength(2);
});
