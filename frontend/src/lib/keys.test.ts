import { expect, test } from "vitest";
import { getReplaceShortcut, matchesShortcut } from "./keys";

const createKeyEvent = (init: KeyboardEventInit) => new KeyboardEvent("keydown", init);

test("Mod is Cmd on a Mac and Ctrl elsewhere", () => {
  const ctrl = createKeyEvent({ key: "p", code: "KeyP", ctrlKey: true });
  const cmd = createKeyEvent({ key: "p", code: "KeyP", metaKey: true });
  expect([matchesShortcut("Mod+P", ctrl, false), matchesShortcut("Mod+P", cmd, false)]).toEqual([true, false]);
  expect([matchesShortcut("Mod+P", ctrl, true), matchesShortcut("Mod+P", cmd, true)]).toEqual([false, true]);
});

test("an extra modifier makes a different shortcut", () => {
  expect(
    matchesShortcut("Mod+F", createKeyEvent({ key: "F", code: "KeyF", ctrlKey: true, shiftKey: true }), false),
  ).toBe(false);
});

test("a Latin layout matches by letter, and another script by physical key", () => {
  expect(matchesShortcut("Mod+P", createKeyEvent({ key: "p", code: "KeyR", ctrlKey: true }), false)).toBe(true);
  expect(matchesShortcut("Mod+R", createKeyEvent({ key: "p", code: "KeyR", ctrlKey: true }), false)).toBe(false);
  expect(matchesShortcut("Mod+P", createKeyEvent({ key: "з", code: "KeyP", ctrlKey: true }), false)).toBe(true);
});

test("a character typed with AltGr is not Ctrl+Alt and a letter", () => {
  const matchesRevert = (key: string, altGraph = false) => {
    const event = createKeyEvent({ key, code: "KeyN", ctrlKey: true, altKey: true });
    event.getModifierState = (modifier) => altGraph && modifier === "AltGraph";
    return matchesShortcut("Mod+Alt+N", event, false);
  };
  for (const key of ["ń", "ñ", "§", "Dead"]) expect(matchesRevert(key), key).toBe(false);
  expect(matchesRevert("n", true)).toBe(false);
  expect([matchesRevert("n"), matchesRevert("т")]).toEqual([true, true]);
});

test("on macOS, the Replace shortcut is not Cmd+H", () => {
  const shortcut = getReplaceShortcut(true);
  expect(matchesShortcut(shortcut, createKeyEvent({ key: "h", code: "KeyH", metaKey: true }), true)).toBe(false);
  expect(matchesShortcut(shortcut, createKeyEvent({ key: "ƒ", code: "KeyF", metaKey: true, altKey: true }), true)).toBe(
    true,
  );
});
