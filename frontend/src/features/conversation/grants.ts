// The labels of grants, and the grants that an approval offers.

import type { Answer, Ask, Grant, GrantKind, GrantScope } from "../../bridge";

export const scopeLabels: Record<GrantScope, string> = {
  conversation: "In this conversation",
  vault: "In this vault",
};

export const grantScopes: GrantScope[] = ["conversation", "vault"];

const grantPhrases: Record<GrantKind, string> = {
  command: "Commands that start with",
  domain: "Pages from",
  edit: "Changes in",
  read: "Reading",
  tool: "Every use of",
};

const listFormat = new Intl.ListFormat("en", { type: "disjunction" });

/** Describes `grants`, which are all of one kind. A newer version may have stored a kind that this one lacks. */
export function describeGrants(grants: Grant[]) {
  const phrase = grants[0] && (grantPhrases[grants[0].kind] ?? grants[0].kind);
  return `${phrase} ${listFormat.format(grants.map(({ value }) => `“${value}”`))}`;
}

export interface GrantOffer {
  label: string;
  answer: Omit<Answer, "id"> & { scope: GrantScope };
}

/** Returns the ways to allow calls like that of `ask` from now on, the narrowest first. */
export function listGrantOffers(ask: Ask): GrantOffer[] {
  const extents = [];
  if (ask.grants?.length) extents.push({ label: describeGrants(ask.grants), narrow: true });
  if (ask.liftable) extents.push({ label: ask.sandboxed ? "Every sandboxed command" : "Every use of this tool" });
  return extents.flatMap(({ label, narrow }) =>
    grantScopes.map((scope) => ({ label, answer: { choice: "allow_always" as const, narrow, scope } })),
  );
}
