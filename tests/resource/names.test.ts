import { expect, test } from "@jest/globals";
import { defineResource } from "fieldwise";
import { ClusterSchema, GetClusterRequestSchema } from "fieldwise/hypercompute";
import { resourceNames } from "../../src/resource/names.js";
import { checkPatterns } from "./name-patterns.js";

const namesOf = (...patterns) => resourceNames(ClusterSchema, patterns);

test("a cluster's name is read, written and split by the pattern in its schema", () => {
  const names = defineResource(ClusterSchema).name;
  const name = "projects/p/locations/l/clusters/c";
  expect(names.parse(name)).toEqual({ project: "p", location: "l", cluster: "c" });
  expect(names.parent(name)).toBe("projects/p/locations/l");
  expect(names.format({ ...names.parseParent("projects/p/locations/l"), cluster: "c" })).toBe(name);
  expect([names.parse("projects/p"), names.parent("projects/p"), names.parseParent(name)]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test("the parts that are given select the pattern", () => {
  const names = namesOf("projects/{project}/logs/{log}", "projects/{project}/zones/{zone}/logs/{log}");
  expect(names.format({ project: "p", zone: undefined, log: "l" })).toBe("projects/p/logs/l");
  expect(names.format({ project: "p", zone: "z", log: "l" })).toBe("projects/p/zones/z/logs/l");
  expect(names.parent("projects/p/zones/z/logs/l")).toBe("projects/p/zones/z");
  expect(() => names.format({ project: "p", zoen: "z", log: "l" })).toThrow('parts "project, zoen, log"');
  expect(() => names.format({ log: "l" })).toThrow("it has projects/{project}/logs/{log}, projects/");
});

test("where two patterns have the same parts, format asks which", () => {
  const names = namesOf("users/{user}/drafts/{post}", "users/{user}/posts/{post}");
  const parts = names.parse("users/u/posts/p");
  expect(() => names.format(parts)).toThrow("pass one of them");
  expect(names.format(parts, names.patterns[1])).toBe("users/u/posts/p");
});

test("the wildcard accepts any name, after the other patterns", () => {
  const names = namesOf("*", "users/{user}");
  expect(["users/u", "teams/t", ""].map(names.parse)).toEqual([{ user: "u" }, {}, undefined]);
  expect([names.parent("users/u"), names.parent("teams/t")]).toEqual(["", undefined]);
});

test("a missing or malformed pattern is reported when a name is first used", () => {
  const [none, malformed] = [resourceNames(GetClusterRequestSchema), namesOf("users/{user")];
  expect(() => none.parse("users/u")).toThrow("GetClusterRequest has no google.api.resource option");
  expect(() => malformed.parse("users/u")).toThrow('the pattern "users/{user"');
});

test("names work for a sample of Google's patterns", () => {
  const folders = ["google/pubsub/v1", "google/shopping/merchant/lfp/v1", "google/storage/control/v2"];
  expect(checkPatterns(...folders)).toBeGreaterThan(15);
});
