import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { defineResource } from "fieldwise";
import { ClusterSchema } from "fieldwise/hypercompute";
import { picker } from "./instances.js";
import { LAWS } from "./laws.js";
import { Corners, Editions, Proto2, Widget } from "./schemas.js";

describe.each([Widget, Corners, ClusterSchema, Proto2, Editions])("$name", (schema) => {
  const resource = defineResource(schema);

  test.each(Object.entries(LAWS))("%s", (_, law) => {
    let telling = 0;
    const property = fc.property(fc.noBias(fc.integer()), (seed) => {
      if (law(picker(seed), schema, resource)) telling++;
    });
    fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 100) });
    expect(telling).toBeGreaterThan(5);
  });
});
