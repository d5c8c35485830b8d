import { expect, test } from "@jest/globals";
import { sweep } from "./googleapis.js";

test("the compiler agrees with the run-time checks on one of Google's APIs", () => {
  const { errors, messages, valid, invalid } = sweep(["google/cloud/secretmanager/v1"]);
  expect(errors).toEqual([]);
  expect(messages).toBeGreaterThan(20);
  expect(Math.min(valid, invalid)).toBeGreaterThan(200);
});
