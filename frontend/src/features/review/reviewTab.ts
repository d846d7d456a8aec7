// The address of a review page, as the resource of its tab.

import type { Turn } from "../../bridge";
import { openTab } from "../../workspace/workspace";

export const reviewTabKind = "review";

/** Without a conversation, all pending changes. With `number`, that turn's changes; with `askId`, proposed ones. */
export interface ReviewAddress extends Turn {
  askId?: string;
}

export const allPending: ReviewAddress = { conversation: "", number: 0 };

export const formatResource = ({ conversation, number, askId }: ReviewAddress) =>
  [conversation, askId ?? number].join("/");

export function parseResource(resource: string): ReviewAddress {
  const [conversation = "", detail = ""] = resource.split("/");
  return /^\d*$/.test(detail) ? { conversation, number: Number(detail) } : { conversation, number: 0, askId: detail };
}

export function getReviewTitle(resource: string): string {
  const { conversation, number, askId } = parseResource(resource);
  if (askId) return "Approval";
  if (number) return `Review turn ${number}`;
  return conversation ? "Review conversation" : "Review all";
}

export function openReview(address: ReviewAddress) {
  openTab({ kind: reviewTabKind, resource: formatResource(address) }, { newTab: true, focus: true });
}
