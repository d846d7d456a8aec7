// Reads pasted and dropped files. WebKitGTK omits them from the event, so they come from the clipboard API or Go.

import { api } from "../bridge";

const maxFileBytes = 20 << 20;

/** The files of a paste, or null for a paste of text. Call it while the event is being handled. */
export function readPastedFiles(data: DataTransfer | null): Promise<File[]> | null {
  if (!data) return null;
  const text = data.getData("text/plain") || data.getData("text/uri-list");
  // Office programs put an image of the copied text on the clipboard too. The text takes precedence.
  if (text && data.types.includes("text/html")) return null;
  if (data.files.length > 0) return Promise.resolve([...data.files]);
  return text ? null : readClipboardImages();
}

async function readClipboardImages(): Promise<File[]> {
  const type = "image/png";
  const images = (await navigator.clipboard.read()).filter(({ types }) => types.includes(type));
  return Promise.all(images.map(async (image) => new File([await image.getType(type)], "image.png", { type })));
}

/** Whether a drag may contain files. Its data is not readable before the drop. */
export const mayContainFiles = ({ types }: DataTransfer) => types.includes("Files") || types.includes("text/uri-list");

/** The files of a drop, or null for a drop of anything else. Call it while the event is being handled. */
export function readDroppedFiles(data: DataTransfer | null): Promise<File[]> | null {
  if (data?.files.length) return Promise.resolve([...data.files]);
  if (!data || !mayContainFiles(data) || data.getData("text/uri-list")) return null;
  const decodeBase64 = (encoded: string) => Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0));
  return api
    .ReadDroppedFiles()
    .then((files) => (files ?? []).map(({ name, type, data }) => new File([decodeBase64(data)], name, { type })));
}

/** Reads `file` as base64, which is how Go decodes a []byte argument. */
export function readAsBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    if (file.size > maxFileBytes) throw new Error(`“${file.name}” is over the limit of ${maxFileBytes >> 20} MiB.`);
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
