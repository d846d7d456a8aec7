import { act } from "react";
import { createRoot } from "react-dom/client";
import { expect, test, vi } from "vitest";
import { Steps } from "./Steps";
import { createTranscript } from "./transcript";

vi.stubGlobal("IS_REACT_ACT_ENVIRONMENT", true);

/** Renders one successful call, expanded. Its tool name and input belong to no known agent. */
function renderCall([pastVerb, object], inputFields, viewFields = {}, output = "") {
  const view = { label: { verb: "not shown", past_verb: pastVerb, object }, ...viewFields };
  const events = [
    { type: "ToolStart", name: "other_agent_tool" },
    { type: "ToolInput", paths: null, input: { command: "not shown" }, ...inputFields },
    { type: "ToolDone", status: "ok", output },
  ].map((event, index) => ({ ...event, id: "call", seq: index + 1, turn: 1 }));
  const [turn] = createTranscript({ events, calls: { call: view }, from: 0, to: events.length }).turns;
  const container = document.createElement("div");
  act(() => createRoot(container).render(<Steps items={turn.items} running={false} />));
  act(() => container.querySelector("button")?.click());
  return container;
}

const getText = (container: Element, selector: string) => container.querySelector(selector)?.textContent.trim();

test("an edit renders from its kind, paths and diff", () => {
  const diff = "--- Plan.md\n+++ Plan.md\n@@ -1 +1 @@\n-It costs ten.\n+It costs only nine.\n";
  const row = renderCall(["Edited", "Plan"], { kind: "edit", paths: ["Plan.md"], diff });
  expect(getText(row, ".step-line")).toBe("Edited Plan +2 −1 words");
  expect(getText(row, "del")).toContain("ten");
  expect(getText(row, "a")).toBe("Open Plan");
});

test("the icon depends on the kind, not on the label", () => {
  const row = renderCall(["Read", "the logs"], { kind: "execute" }, { command: "cat log" });
  expect(row.querySelector(".lucide-square-terminal")).not.toBeNull();
  expect(getText(row, ".command")).toBe("cat log");
});

test("totals, hits and sources render from the call's view", () => {
  const sources = [{ title: "Example", url: "https://example.com/page" }];
  const view = { total: 2, total_unit: "link", hits: ["Plans/Plan.md"], sources };
  const row = renderCall(["Searched", "price"], { kind: "search" }, view);
  expect(getText(row, ".step-line")).toBe("Searched price 2 links");
  expect(getText(row, ".step-detail")).toBe("Plan");
  expect(getText(row, ".sources")).toBe("example.com");
});

test.each([undefined, "added_later"])("a call with kind %s renders its label and output", (kind) => {
  const row = renderCall(["Used", "archive"], { kind }, {}, '{"page_count":2}');
  expect(row.querySelector(".lucide-wrench")).not.toBeNull();
  expect(getText(row, ".step-line")).toBe("Used archive");
  expect(getText(row, ".step-detail")).toBe("page count: 2");
});

test("a successful task call has no row", () => {
  expect(renderCall(["Updated", "the task list"], { kind: "task" }).innerHTML).toBe("");
});
