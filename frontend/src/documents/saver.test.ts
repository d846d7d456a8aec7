import { ChangeSet, Text } from "@codemirror/state";
import * as fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { Editable, Saved } from "../bridge";
import { sleep } from "../lib/time";
import { type NoteStorage, Saver, type TextBuffer } from "./saver";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/**
 * A buffer and a fake backend with latency in both directions. A version's hash is its text, and two edits merge
 * if they are on different lines. The real merge has its own tests, and the window tests use it.
 */
class SaverFixture implements TextBuffer, NoteStorage {
  doc: Text;
  files: Map<string, string>;
  drafts = new Map<string, string>();
  saver: Saver;
  saveCount = 0;
  inFlightCount = 0;
  saveError = "";
  isDraftWriteFailing = false;
  isBusy = false;
  inComposition = false;

  constructor(text: string, draft?: Editable["draft"]) {
    this.doc = Text.of((draft?.text ?? text).split("\n"));
    this.files = new Map([["a.md", text]]);
    this.saver = new Saver("a.md", { text, hash: text, draft }, this, this);
  }

  getText = () => this.doc;
  isComposing = () => this.inComposition;
  onStateChange() {}
  onWarning() {}
  applyExternalChanges(changes: ChangeSet) {
    this.doc = changes.apply(this.doc);
  }
  applyUserChanges(changes: ChangeSet) {
    this.applyExternalChanges(changes);
    this.saver.recordEdit(changes);
  }

  typeText(insert: string, line = 1) {
    this.applyUserChanges(ChangeSet.of({ from: this.doc.line(line).to, insert }, this.doc.length));
  }

  deleteLastCharacter(line = 1) {
    const { to } = this.doc.line(line);
    this.applyUserChanges(ChangeSet.of({ from: to - 1, to }, this.doc.length));
  }

  writeExternally(insert: string, line: number) {
    const lines = (this.files.get("a.md") ?? "").split("\n");
    this.files.set("a.md", lines.with(line - 1, lines[line - 1] + insert).join("\n"));
    this.saver.markStale();
  }

  private async simulateCall<T>(handler: () => T): Promise<T> {
    expect(++this.inFlightCount).toBe(1);
    await sleep(30);
    try {
      return handler();
    } finally {
      await sleep(30);
      this.inFlightCount--;
    }
  }

  LoadNote = (path: string) =>
    this.simulateCall(() => ({
      text: this.files.get(path) ?? "",
      hash: this.files.get(path) ?? "",
      missing: !this.files.has(path),
      draft: this.drafts.has(path) ? { base: "", text: this.drafts.get(path) ?? "" } : undefined,
    }));
  DiscardDraft = (path: string) => this.simulateCall(() => void this.drafts.delete(path));
  RecreateNote = (path: string, _: string, text: string) => this.simulateCall(() => void this.files.set(path, text));
  SaveNote = (path: string, base: string, text: string) =>
    this.simulateCall((): Saved => {
      this.saveCount++;
      if (!this.isDraftWriteFailing) this.drafts.set(path, text);
      const file = this.files.get(path);
      if (this.saveError) throw new Error(this.saveError);
      if (this.isBusy) return { outcome: "busy", hash: "" };
      if (file === undefined) return { outcome: "missing", hash: "" };
      const baseLines = base.split("\n");
      const mergeLines = (ours: string, theirs: string) =>
        ours
          .split("\n")
          .map((line, index) => (line === baseLines[index] ? theirs.split("\n")[index] : line))
          .join("\n");
      const mine = mergeLines(text, file);
      const theirs = mergeLines(file, text);
      if (mine !== theirs) return { outcome: "conflict", hash: file, text: mine, theirs };
      this.files.set(path, mine);
      this.drafts.delete(path);
      this.saver.markStale();
      return mine === text ? { outcome: "saved", hash: mine } : { outcome: "merged", hash: mine, text: mine };
    });
}

const advanceTime = (durationMs: number) => vi.advanceTimersByTimeAsync(durationMs);

test("a pause in typing saves once, and an unedited note is never saved", async () => {
  const fixture = new SaverFixture("a");
  fixture.saver.flush();
  await advanceTime(5000);
  fixture.typeText("b");
  await advanceTime(300);
  fixture.typeText("c");
  await advanceTime(300);
  expect(fixture.saveCount).toBe(0);
  await advanceTime(5000);
  expect([fixture.saveCount, fixture.files.get("a.md"), fixture.saver.state.kind]).toEqual([1, "abc", "saved"]);
});

test.each([false, true])("continuous typing is stored within two seconds (vault busy: %s)", async (isBusy) => {
  const fixture = new SaverFixture("");
  fixture.isBusy = isBusy;
  for (let typedCount = 1; typedCount <= 100; typedCount++) {
    fixture.typeText("x");
    await advanceTime(100);
    expect(typedCount - (fixture.drafts.get("a.md") ?? fixture.files.get("a.md") ?? "").length).toBeLessThan(20);
  }
  if (!isBusy) expect(fixture.saveCount).toBeLessThan(8);
});

test("an external change waits for the composition to end", async () => {
  const fixture = new SaverFixture("a\nb");
  fixture.inComposition = true;
  fixture.writeExternally(" first", 2);
  await advanceTime(1000);
  fixture.typeText(" ni");
  await advanceTime(1000);
  expect([`${fixture.doc}`, fixture.files.get("a.md")]).toEqual(["a ni\nb", "a ni\nb first"]);
  fixture.inComposition = false;
  await advanceTime(100);
  expect(`${fixture.doc}`).toBe("a ni\nb first");
});

test("a failed save reports its cause and is retried", async () => {
  const fixture = new SaverFixture("a");
  fixture.saveError = "no space left on device";
  fixture.typeText("b");
  await advanceTime(1000);
  expect(fixture.saver.state).toEqual({ kind: "failed", cause: "No space left on device" });
  fixture.saveError = "";
  await advanceTime(4000);
  expect([fixture.files.get("a.md"), fixture.saver.state.kind]).toEqual(["ab", "saved"]);
});

test("external changes still apply after edits that cancel out during a save", async () => {
  const fixture = new SaverFixture("a\nb");
  fixture.typeText("x");
  await advanceTime(410);
  fixture.typeText("y");
  fixture.deleteLastCharacter();
  await advanceTime(5000);
  fixture.writeExternally(" outside", 2);
  await advanceTime(5000);
  expect(`${fixture.doc}`).toBe("ax\nb outside");
});

test.each([
  ["a write error", (fixture: SaverFixture) => Object.assign(fixture, { saveError: "read-only" })],
  ["a missing file", (fixture: SaverFixture) => fixture.files.clear()],
  ["a conflict", (fixture: SaverFixture) => fixture.files.set("a.md", "a theirs")],
])("after %s, text is stored only if its latest draft was written", async (_, breakSave) => {
  const fixture = new SaverFixture("a");
  const typeAndCheck = async () => {
    fixture.typeText("x");
    fixture.saver.flush();
    const stored = fixture.saver.isStored();
    await advanceTime(1000);
    return stored;
  };
  fixture.isDraftWriteFailing = true;
  expect(await typeAndCheck()).toBe(true);
  breakSave(fixture);
  fixture.isDraftWriteFailing = false;
  expect(await typeAndCheck()).toBe(true);
  fixture.isDraftWriteFailing = true;
  expect(await typeAndCheck()).toBe(false);
});

test("unsaved text follows a note that moves during a save", async () => {
  const fixture = new SaverFixture("a");
  fixture.typeText("b");
  await advanceTime(410);
  fixture.files = new Map([["b.md", "a"]]);
  fixture.saver.setPath("b.md");
  await advanceTime(1000);
  expect([[...fixture.files], fixture.drafts.size]).toEqual([[["b.md", "ab"]], 0]);
});

test("a draft is merged when its note opens", async () => {
  const fixture = new SaverFixture("a\nb theirs", { base: "a\nb", text: "a mine\nb" });
  await advanceTime(1000);
  expect([`${fixture.doc}`, fixture.files.get("a.md")]).toEqual(["a mine\nb theirs", "a mine\nb theirs"]);
});

test.each([
  ["mine", "a mine\nb more"],
  ["theirs", "a theirs\nb more"],
] as const)("keeping %s resolves only the conflicting lines", async (side, expected) => {
  const fixture = new SaverFixture("a theirs\nb more", { base: "a\nb", text: "a mine\nb" });
  await advanceTime(1000);
  fixture.saver.resolveConflict(side);
  await advanceTime(1000);
  expect([`${fixture.doc}`, fixture.files.get("a.md"), fixture.drafts.size]).toEqual([expected, expected, 0]);
});

test("a resolution does not overwrite a change that was never displayed", async () => {
  const fixture = new SaverFixture("a theirs", { base: "a", text: "a mine" });
  await advanceTime(1000);
  fixture.files.set("a.md", "a newer");
  fixture.saver.resolveConflict("mine");
  await advanceTime(1000);
  expect([fixture.files.get("a.md"), fixture.saver.state]).toMatchObject([
    "a newer",
    { kind: "conflict", theirs: "a newer" },
  ]);
});

test("no interleaving of typing, saves and external writes loses text without a conflict", async () => {
  const step = fc.record({
    action: fc.constantFrom("type", "type", "typo", "external", "flush", "fail", "compose"),
    line: fc.integer({ min: 1, max: 6 }),
    waitMs: fc.constantFrom(0, 20, 45, 410, 440, 2000),
  });
  const property = fc.property(fc.array(step, { maxLength: 25, size: "max" }), async (steps) => {
    const fixture = new SaverFixture("a\nb\nc\nd\ne\nf");
    const typedWords: string[] = [];
    const externalWords: string[] = [];
    for (const [index, { action, line, waitMs }] of steps.entries()) {
      const word = ` w${index}w`;
      if (action === "type") {
        typedWords.push(word);
        fixture.typeText(word, line);
      }
      if (action === "typo") {
        fixture.typeText("#", line);
        fixture.deleteLastCharacter(line);
      }
      if (action === "external") {
        externalWords.push(word);
        fixture.writeExternally(word, line);
      }
      if (action === "flush") fixture.saver.flush();
      if (action === "fail") fixture.saveError = fixture.saveError ? "" : "failed";
      if (action === "compose") fixture.inComposition = !fixture.inComposition;
      await advanceTime(waitMs);
    }
    fixture.saveError = "";
    fixture.inComposition = false;
    await advanceTime(10_000);
    fixture.saver.close();
    const file = fixture.files.get("a.md");
    const hasConflict = fixture.saver.state.kind === "conflict";
    for (const word of externalWords) expect(file).toContain(word);
    for (const word of typedWords) expect(hasConflict ? fixture.drafts.get("a.md") : file).toContain(word);
    if (!hasConflict)
      expect([`${fixture.doc}`, fixture.saver.state.kind, fixture.drafts.size]).toEqual([file, "saved", 0]);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
