import { expect, test } from "vitest";
import { formatDueDate, removeDueMarker } from "./dueDates";

test.each([
  ["2027-01-30", "Yesterday"],
  ["2027-01-31", "Today"],
  ["2027-02-01", "Tomorrow"],
  ["2027-02-02", "Tue, Feb 2"],
  ["2026-12-31", "Dec 31, 2026"],
])("%s reads as %s at any hour of the local day", (due, expected) => {
  for (const hour of [0, 23]) expect(formatDueDate(due, new Date(2027, 0, 31, hour, 30))).toBe(expected);
});

test.each([
  ["Call 📅 2027-01-31 #home", "Call #home"],
  ["Call [due:: [[2027-01-31]]]", "Call"],
  ["(Due::2027-01-31) Call", "Call"],
  ["Call [due:: 2027-01-31T09:00]", "Call [due:: 2027-01-31T09:00]"],
  ["📅 2027-01-31", "📅 2027-01-31"],
])("%s is displayed as %s", (text, expected) => {
  expect(removeDueMarker(text, "2027-01-31")).toBe(expected);
});
