// Images, recordings and videos, whether Markdown or HTML embeds them.

import { Music, Play } from "lucide-react";
import { api, getImageUrl } from "../../../bridge";
import { createIconElement } from "../../../components/iconElement";
import { formatError, showError } from "../../../components/toast";
import { createElement } from "../../../lib/element";
import { isExternalUrl } from "../../../lib/links";
import { getBaseName, isImage } from "../../../lib/paths";
import { createLink, type HtmlResource } from "../../../lib/sanitizeHtml";
import { createRemoteImage, isWebAddress } from "../../../workspace/remoteImages";
import { addClickHandler, Widget } from "./widgets";

const isDataImage = (target: string) => /^data:image\//i.test(target);
const videoPagePattern = /^https?:\/\/(\w+\.)?(youtube\.com|youtu\.be|vimeo\.com|twitter\.com|x\.com)\//i;

/** Returns what an embed of `target` displays, or undefined if it is not an image, a recording or a video. */
export function getResourceKind(target: string): HtmlResource["kind"] | undefined {
  const path = target.replace(isExternalUrl(target) ? /[?#].*/ : /#.*/, "");
  if (/\.(flac|m4a|mp3|oga|ogg|opus|wav)$/i.test(path)) return "audio";
  if (/\.(m4v|mkv|mov|mp4|ogv|webm)$/i.test(path)) return "video";
  if (isWebAddress(target)) return videoPagePattern.test(target) ? "video" : "img";
  return isDataImage(target) || (isImage(path) && !isExternalUrl(target)) ? "img" : undefined;
}

function createImage({ target, alt, width }: HtmlResource, notePath: string) {
  const image = Object.assign(createElement("img"), { alt, draggable: false }, width ? { width } : {});
  const container = createElement("span", "md-picture", image);
  const message = isDataImage(target)
    ? "This image is damaged."
    : `“${target}” is not in this vault, or is not an image.`;
  image.onerror = () => container.replaceChildren(createElement("span", "md-message", message));
  image.src = isDataImage(target) ? target : getImageUrl(target, notePath);
  return container;
}

const loadedPlayers = new Set<HTMLMediaElement>();

/** Frees the content of each player that has left the page. */
export function releaseDetachedPlayers() {
  for (const player of loadedPlayers) {
    if (player.isConnected) continue;
    loadedPlayers.delete(player);
    URL.revokeObjectURL(player.src);
    player.onerror = null;
    player.removeAttribute("src");
    player.load();
  }
}

/** Returns a blob URL, or null for a missing file. WebKitGTK cannot play from the page's own URL scheme. */
async function loadMedia(target: string, notePath: string) {
  const response = await fetch(`/vault/media?${new URLSearchParams({ target, from: notePath })}`);
  if (response.status === 404) return null;
  if (!response.ok) throw new Error(await response.text());
  return URL.createObjectURL(await response.blob());
}

/** Returns a button that becomes a player. The file is not read until then. */
function createPlayer(kind: "audio" | "video", { target, width }: HtmlResource, notePath: string) {
  const [path = "", fragment] = target.split("#");
  const name = getBaseName(path);
  const button = createElement("button", "md-play", createIconElement(kind === "audio" ? Music : Play), `Play ${name}`);
  const container = createElement("span", "md-media", button);

  function showFailure(message: string) {
    const openButton = createElement("button", "md-play", "Open in the system's app");
    addClickHandler(openButton, async () => {
      try {
        await api.OpenAttachment((await api.ResolveLink(notePath, path)) || path);
      } catch (error) {
        showError(error);
      }
    });
    container.replaceChildren(createElement("span", "md-message", `${message.trim()} `), openButton);
  }
  addClickHandler(button, async () => {
    button.disabled = true;
    try {
      const url = await loadMedia(path, notePath);
      if (!url)
        return container.replaceChildren(createElement("span", "md-message", `“${path}” is not in this vault.`));
      const player = Object.assign(createElement(kind), { controls: true, ariaLabel: name });
      if (width) player.style.width = `${width}px`;
      player.onerror = () => showFailure(`“${name}” is damaged, or this system cannot play its format.`);
      player.src = fragment?.startsWith("t=") ? `${url}#${fragment}` : url;
      container.replaceChildren(player);
      loadedPlayers.add(player);
      releaseDetachedPlayers();
      player.play().catch(() => {}); // onerror reports a bad file, and after a refusal the controls still work
    } catch (error) {
      showFailure(formatError(error));
    }
  });
  return container;
}

/** Renders `resource` of the note `notePath`. A remote recording or video is a link. */
export function renderResource(resource: HtmlResource, notePath: string): HTMLElement {
  const { kind, target, alt, width } = resource;
  if (kind === "img" && isWebAddress(target)) return createRemoteImage(target, { notePath, alt, width });
  if (isExternalUrl(target) && !isDataImage(target)) return createLink(target, alt || target);
  return kind === "img" ? createImage(resource, notePath) : createPlayer(kind, resource, notePath);
}

/** Whether `event` belongs to a control inside a widget, so that the editor must not move its caret. */
export const isControlEvent = ({ target }: Event) =>
  target instanceof Element && target.closest("audio, button, summary, video") !== null;

export class ResourceWidget extends Widget<
  [kind: HtmlResource["kind"], target: string, label: string, notePath: string]
> {
  toDOM() {
    const [kind, target, label, notePath] = this.values;
    const [, alt = "", width = 0] = /^(.*?)(?:(?:^|\|)(\d+)(?:x\d+)?)?$/.exec(label) ?? [];
    return renderResource({ kind, target, alt, width: Number(width) }, notePath);
  }

  destroy() {
    queueMicrotask(releaseDetachedPlayers);
  }

  ignoreEvent(event: Event) {
    return isControlEvent(event);
  }
}
