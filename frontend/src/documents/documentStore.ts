// This module is in the launch bundle, so it imports only the type of Document, and none of the editor's code.

import { isWithin, movePath } from "../lib/paths";
import type { VaultChange } from "../lib/vaultChange";
import type { Document } from "./document";

/** The open documents: those that are displayed, those with unsaved text, and recent ones for their undo history. */
export class DocumentStore {
  /** The most recently used is last. */
  private documents: Document[] = [];

  /** Beyond `capacity`, documents that are saved and not displayed are closed, the least recently used first. */
  constructor(private readonly capacity: number) {}

  find(path: string): Document | undefined {
    return this.documents.find((document) => document.path === path);
  }

  /** Returns the document at `path`, and calls `load` if it is not open. Concurrent calls receive the same one. */
  async open(path: string, load: (path: string) => Promise<Document>): Promise<Document> {
    const document = this.find(path) ?? this.add(await load(path));
    this.documents = [...this.documents.filter((other) => other !== document), document];
    for (const candidate of this.documents.slice(0, -this.capacity)) {
      if (!candidate.saver.isDirty && !candidate.views.some((view) => view.isMounted)) this.close(candidate);
    }
    return document;
  }

  /** Closes `document` without saving it. */
  close(document: Document) {
    document.saver.close();
    this.documents = this.documents.filter((other) => other !== document);
  }

  /** Updates the paths of the documents that moved, and reloads those whose files may have changed. */
  applyVaultChange({ paths, moves, all }: VaultChange) {
    for (const document of this.documents) {
      const newPath = movePath(document.path, moves);
      if (newPath !== document.path) this.move(document, newPath);
      else if (all || paths.some((changedPath) => isWithin(newPath, changedPath))) document.saver.markStale();
    }
  }

  /** Resolves once the text of every document is in its file, or else in a draft. */
  async saveAll() {
    await Promise.all(this.documents.map((document) => document.flush()));
  }

  /** Saves every document, and resolves with the paths of those whose text is in neither their file nor a draft. */
  async findUnstoredPaths(): Promise<string[]> {
    await this.saveAll();
    const paths = await Promise.all(
      this.documents.map(async ({ saver }) => ((await saver.isStored()) ? [] : saver.path)),
    );
    return paths.flat();
  }

  /** Returns `loaded`, or the document that took its path while it was loading. */
  private add(loaded: Document): Document {
    const existing = this.find(loaded.path);
    if (existing) {
      loaded.saver.close();
      return existing;
    }
    loaded.saver.markStale(); // applyVaultChange could not reach it during the load
    return loaded;
  }

  /** A document with unsaved text at `newPath` keeps that path, and merges with the moved file when it saves. */
  private move(document: Document, newPath: string) {
    const replaced = this.find(newPath);
    if (replaced?.saver.isDirty) {
      document.saver.markStale();
      return;
    }
    if (replaced) this.close(replaced);
    document.saver.setPath(newPath);
  }
}

export const documentStore = new DocumentStore(30);

export const saveAllDocuments = () => documentStore.saveAll();
