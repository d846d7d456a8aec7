import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { Document } from "./document";
import { DocumentStore } from "./documentStore";
import { DocumentView } from "./documentView";
import { TestBackend } from "./testBackend";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Advances the clock by less than the autosave delay, and returns the result of `promise`. */
async function awaitWithTimers<T>(promise?: Promise<T>) {
  await vi.advanceTimersByTimeAsync(50);
  return promise;
}

function createFixture(capacity = 30) {
  const backend = new TestBackend({ "a.md": "a", "b.md": "b", "c.md": "c", "dir/d.md": "d" });
  const store = new DocumentStore(capacity);
  const openDocument = (path: string) => awaitWithTimers(store.open(path, backend.loadDocument));
  function moveFile(from: string, to: string) {
    backend.files.set(to, backend.files.get(from));
    backend.files.delete(from);
    store.applyVaultChange({ paths: [from, to], moves: [{ from, to }], all: false });
  }
  return { backend, store, openDocument, moveFile };
}

function appendText(note: Document, insert: string) {
  new DocumentView(note, { paneId: 0 }).dispatch({ changes: { from: note.text.length, insert } });
}

test("concurrent opens of one path receive the same document", async () => {
  const { store, backend, openDocument } = createFixture();
  const [first, second] = await Promise.all([store.open("a.md", backend.loadDocument), openDocument("a.md")]);
  expect(first).toBe(second);
  expect(store.find("a.md")).toBe(first);
});

test("a write during the load is not missed", async () => {
  const { backend, openDocument } = createFixture();
  const loading = openDocument("a.md");
  backend.files.set("a.md", "newer");
  expect(`${(await loading).text}`).toBe("newer");
});

test("saveAll resolves after every document is written to its own file", async () => {
  const { backend, store, openDocument } = createFixture();
  const notes = [await openDocument("a.md"), await openDocument("b.md"), await openDocument("c.md")];
  appendText(notes[0], "1");
  appendText(notes[1], "2");
  const files = await awaitWithTimers(store.saveAll().then(() => Object.fromEntries(backend.files)));
  expect(files).toMatchObject({ "a.md": "a1", "b.md": "b2", "c.md": "c" });
  expect(backend.saveCount).toBe(2);
});

test("findUnstoredPaths lists only the documents whose text could not be written", async () => {
  const { backend, store, openDocument } = createFixture();
  await openDocument("a.md");
  appendText(await openDocument("b.md"), "1");
  backend.saveError = new Error("no space left on device");
  expect(await awaitWithTimers(store.findUnstoredPaths())).toEqual(["b.md"]);
  backend.saveError = undefined;
  expect(await awaitWithTimers(store.findUnstoredPaths())).toEqual([]);
});

test("eviction closes the least recently used document, but none that is unsaved or mounted", async () => {
  const { store, openDocument } = createFixture(1);
  appendText(await openDocument("a.md"), "1");
  const mounted = new DocumentView(await openDocument("b.md"), { paneId: 0 });
  vi.spyOn(mounted, "isMounted", "get").mockReturnValue(true);
  await openDocument("c.md");
  await openDocument("dir/d.md");
  expect(["a.md", "b.md", "c.md", "dir/d.md"].filter((path) => store.find(path))).toEqual(["a.md", "b.md", "dir/d.md"]);
});

test("a change to a directory reloads only the documents inside it", async () => {
  const { backend, store, openDocument } = createFixture();
  const notes = [await openDocument("a.md"), await openDocument("dir/d.md")];
  backend.files.set("a.md", "changed").set("dir/d.md", "changed");
  store.applyVaultChange({ paths: ["dir"], moves: [], all: false });
  await awaitWithTimers();
  expect(notes.map((note) => `${note.text}`)).toEqual(["a", "changed"]);
});

test("unsaved text is saved at the new path after a move, which replaces a saved document there", async () => {
  const { backend, store, openDocument, moveFile } = createFixture();
  await openDocument("b.md");
  const moved = await openDocument("a.md");
  appendText(moved, "1");
  moveFile("a.md", "b.md");
  await awaitWithTimers(store.saveAll());
  expect(store.find("b.md")).toBe(moved);
  expect([backend.files.get("a.md"), backend.files.get("b.md")]).toEqual([undefined, "a1"]);
});

test("a move does not replace a document that has unsaved text", async () => {
  const { store, openDocument, moveFile } = createFixture();
  await openDocument("a.md");
  const unsaved = await openDocument("b.md");
  appendText(unsaved, "1");
  moveFile("a.md", "b.md");
  await awaitWithTimers(store.saveAll());
  expect(store.find("b.md")).toBe(unsaved);
  expect(unsaved.saveState.getState()).toMatchObject({ kind: "conflict", mine: "b1", theirs: "a" });
});
