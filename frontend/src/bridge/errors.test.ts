import { expect, test } from "vitest";
import { decodeBackendError } from "./errors";

test("a formatted Go error keeps its code and message", () => {
  const error = decodeBackendError(new Error('{"code":"not_found","message":"no \\"a.md\\""}'));
  expect(String(error)).toBe('Error: no "a.md"');
  expect(error.code).toBe("not_found");
});

test.each(["error parsing arguments", "null", '{"code":1}', ""])("%j has the code unknown", (text) => {
  expect(decodeBackendError(text)).toMatchObject({ code: "unknown", message: text });
});
