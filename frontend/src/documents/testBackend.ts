import type { Editable, Overwrite, Saved, Tracked } from "../bridge";
import { sleep } from "../lib/time";
import { Document, type DocumentBackend } from "./document";

const latencyMs = 10;

/** An in-memory backend for unit tests. A version's hash is its text, and a save over another version conflicts. */
export class TestBackend implements DocumentBackend {
  readonly files: Map<string, string>;
  saveCount = 0;
  /** If set, SaveNote rejects with it, and writes no draft. */
  saveError: Error | undefined;

  constructor(files: Record<string, string>) {
    this.files = new Map(Object.entries(files));
  }

  readonly loadDocument = async (path: string) => new Document(path, await this.LoadNote(path), this);

  async LoadNote(path: string): Promise<Editable> {
    const text = this.files.get(path);
    await sleep(latencyMs);
    return { text: text ?? "", hash: text ?? "", missing: text === undefined };
  }

  async SaveNote(path: string, baseHash: string, text: string): Promise<Saved> {
    await sleep(latencyMs);
    this.saveCount++;
    if (this.saveError) throw this.saveError;
    const fileText = this.files.get(path);
    if (fileText === undefined) return { outcome: "missing", hash: "" };
    if (fileText !== baseHash) return { outcome: "conflict", hash: fileText, text, theirs: fileText };
    this.files.set(path, text);
    return { outcome: "saved", hash: text };
  }

  async RecreateNote(path: string, _baseHash: string, text: string) {
    this.files.set(path, text);
  }

  async DiscardDraft() {}

  async FindOverwrite() {
    return { revision: 0 } as Overwrite;
  }

  async GetTrackedChanges(path: string) {
    return { path, hash: this.files.get(path) } as Tracked;
  }
}
