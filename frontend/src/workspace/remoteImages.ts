// Images on the web. The page cannot reach a remote host: Go fetches an image, and decides what consent that takes.

import { ImageDown } from "lucide-react";
import { api } from "../bridge";
import { createIconElement } from "../components/iconElement";
import { showPrompt } from "../components/modal";
import { formatError, showError } from "../components/toast";
import { createElement } from "../lib/element";
import { createLink } from "../lib/sanitizeHtml";
import "./remoteImages.css";

export const isWebAddress = (target: string) => /^https?:\/\//i.test(target);

const maxCacheLength = 48 << 20;
/** Typing is saved within 2 s. */
const saveTimeoutMs = 2500;

/** Data URLs by address, oldest first, so that an image that scrolls back into view needs no second click. */
const imageCache = new Map<string, string>();

function cacheImage(address: string, dataUrl: string) {
  imageCache.set(address, dataUrl);
  let cacheLength = [...imageCache.values()].reduce((sum, { length }) => sum + length, 0);
  for (const [oldestAddress, { length }] of imageCache) {
    if (cacheLength <= maxCacheLength) break;
    imageCache.delete(oldestAddress);
    cacheLength -= length;
  }
}

const automaticLoaders = new WeakMap<Element, () => void>();

/** Asks whether to allow remote images in this vault, or to stop allowing them if they are allowed. */
export async function promptForRemoteImages() {
  const isAllowed = await api.AreRemoteImagesAllowed();
  showPrompt({
    title: isAllowed ? "Stop loading remote images in this vault?" : "Always load remote images in this vault?",
    text: isAllowed
      ? "Each image will wait for a click."
      : "An image's server learns when you read the note. An address that an agent wrote still waits for you.",
    action: isAllowed ? "Stop loading" : "Always load",
    run: () => api.SetRemoteImagesAllowed(!isAllowed),
    onClosed() {
      for (const container of document.querySelectorAll(".remote-image")) automaticLoaders.get(container)?.();
    },
  });
}

function createButton(onClick: () => void, ...children: (Node | string)[]) {
  const button = createElement("button", "", ...children);
  button.addEventListener("click", (event) => {
    event.stopPropagation();
    onClick();
  });
  // The editor would move its caret here, and replace the button with its markup.
  button.addEventListener("mousedown", (event) => {
    event.preventDefault();
    event.stopPropagation();
  });
  return button;
}

interface RemoteImageOptions {
  /** The note whose text contains the address. It is absent for an address that a formula may have computed. */
  notePath?: string;
  alt?: string;
  width?: number;
}

/** Returns an element that displays the image at `address`, or a button that loads it. */
export function createRemoteImage(address: string, { notePath = "", alt = "", width }: RemoteImageOptions = {}) {
  const container = createElement("span", "remote-image");
  let url: URL;
  try {
    url = new URL(address);
  } catch {
    return createLink(address, alt || address); // not a valid address, so there is nothing to load
  }
  const host = createElement("span", "muted truncate", url.host);
  const label = createElement("span", "truncate", alt || "Load image");
  const loadButton = createButton(() => load("click"), createIconElement(ImageDown), label, host);
  loadButton.title = address;
  const allowButton = createButton(() => promptForRemoteImages().catch(showError), "Always…");
  const placeholder = createElement("span", "remote-image-placeholder", loadButton);

  function showMessage(message: string) {
    placeholder.replaceChildren(loadButton, createElement("span", "", `${message} `, createLink(address, "Open")));
    container.replaceChildren(placeholder);
  }
  function showImage(src: string) {
    const image = Object.assign(createElement("img"), { src, alt, draggable: false }, width ? { width } : {});
    image.onerror = () => {
      imageCache.delete(address);
      showMessage("The image is damaged.");
    };
    container.replaceChildren(image);
    automaticLoaders.delete(container);
  }
  function confirmAddress(isAgentText: boolean) {
    const origin = isAgentText ? "An agent wrote this address" : "This address may be computed from your notes";
    showPrompt({
      title: `Load an image from ${url.host}?`,
      text: `${origin}. All of it is sent to that server: ${address}`,
      action: "Load",
      isDestructive: true,
      run() {},
      onClosed: () => load("confirmed"),
    });
  }
  async function load(consent: "none" | "click" | "confirmed", canRetry = true) {
    if (placeholder.ariaBusy) return;
    placeholder.ariaBusy = "true";
    try {
      const { status, data_url: dataUrl } = await api.LoadRemoteImage(notePath, address, consent);
      if (dataUrl) {
        cacheImage(address, dataUrl);
        showImage(dataUrl);
      } else if (consent === "click") confirmAddress(status === "agent_text");
      else if (status === "not_in_note" && canRetry)
        setTimeout(
          () => container.isConnected && container.contains(placeholder) && load("none", false),
          saveTimeoutMs,
        );
      else placeholder.replaceChildren(loadButton, status === "not_allowed" ? allowButton : "");
    } catch (error) {
      showMessage(formatError(error));
    } finally {
      placeholder.ariaBusy = null;
    }
  }

  container.append(placeholder);
  const cachedDataUrl = imageCache.get(address);
  if (cachedDataUrl) showImage(cachedDataUrl);
  else if (notePath) {
    automaticLoaders.set(container, () => load("none"));
    load("none");
  }
  return container;
}
