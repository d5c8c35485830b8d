import { expect, test } from "@jest/globals";
import { updatableResources } from "../../googleapis/resources.js";
import { sweepOneField } from "./one-field.js";

test("a file that sets one mutable field plans exactly that field, on a sample of Google's APIs", () => {
  const { failures, files } = sweepOneField(updatableResources("google/pubsub/v1", "google/cloud/run/v2"));
  expect(failures).toEqual([]);
  expect(files).toBeGreaterThan(100);
});
