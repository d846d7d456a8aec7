// The cells whose content is built outside React: the result of html(), and a remote image.

import { useCallback } from "react";
import { type HtmlResource, sanitizeHtml } from "../../lib/sanitizeHtml";
import { createRemoteImage, isWebAddress } from "../../workspace/remoteImages";

const renderResource = ({ kind, target, alt }: HtmlResource) =>
  kind === "img" && isWebAddress(target) ? createRemoteImage(target, { alt }) : alt;

export function SafeHtml({ html }: { html: string }) {
  const fillCell = useCallback(
    (cell: HTMLElement | null) => cell?.replaceChildren(...sanitizeHtml(html, { renderResource, isSingleLine: true })),
    [html],
  );
  return <span ref={fillCell} style={{ display: "contents" }} />;
}

/** A formula may have computed `address`, so the image loads only once the user has seen all of it. */
export function RemoteImage({ address }: { address: string }) {
  const fillCell = useCallback(
    (cell: HTMLElement | null) => cell?.replaceChildren(createRemoteImage(address)),
    [address],
  );
  return <span ref={fillCell} style={{ display: "contents" }} />;
}
