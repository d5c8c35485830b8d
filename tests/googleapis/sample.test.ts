import { expect, test } from "@jest/globals";
import { sweep, updatableResources } from "./resources.js";

test("the update laws hold on a sample of Google's APIs", () => {
  const schemas = updatableResources(
    "google/pubsub/v1",
    "google/cloud/secretmanager/v1",
    "google/cloud/run/v2",
    "google/cloud/kms/v1",
  );
  expect(sweep(schemas, 2).failures).toEqual([]);
  expect(schemas.length).toBeGreaterThan(10);
});
