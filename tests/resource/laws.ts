// What must hold for every resource type. Each law gives false when its random case said nothing.
import assert from "node:assert/strict";
import { clone } from "@bufbuild/protobuf";
import { pathToString, reflect } from "@bufbuild/protobuf/reflect";
import { applyReadMask, hasBehavior } from "fieldwise";
import { listKeyField } from "../../src/schema/identity.js";
import {
  childrenOf,
  isOpen,
  isWritable,
  oneOf,
  randomEdit,
  randomMask,
  randomResource,
  setRandom,
} from "./instances.js";

function objectsIn(value, found = new Set()) {
  if (value instanceof Uint8Array) return found.add(value.buffer);
  if (typeof value !== "object" || value === null) return found;
  for (const child of Object.values(value)) objectsIn(child, found);
  return found.add(value);
}

function randomUpdate(pick, schema) {
  const stored = randomResource(pick, schema);
  const patch = pick(5) === 0 ? randomResource(pick, schema) : randomEdit(pick, schema, stored);
  const mask = oneOf(pick, [() => ["*"], () => undefined, () => randomMask(pick, schema, patch)])();
  return [stored, patch, mask];
}

/** Every IMMUTABLE field that an edit can reach while each message on the way survives. */
function* immutableFields(message, path) {
  const key = path.at(-1)?.kind === "list_sub" ? listKeyField(message.desc) : undefined;
  for (const field of message.fields.filter(isWritable)) {
    if (field === key || (path.length === 0 && field.name === "etag")) continue;
    if (hasBehavior(field, "IMMUTABLE")) {
      yield [message, field, path];
      continue;
    }
    const listKey =
      field.fieldKind === "list" && isOpen(field.message) ? listKeyField(field.message) : undefined;
    for (const [at, child] of childrenOf(message, field)) {
      if (at === undefined) yield* immutableFields(child, [...path, field]);
      else if (field.fieldKind === "map")
        yield* immutableFields(child, [...path, field, { kind: "map_sub", key: at }]);
      else if (listKey && child.get(listKey))
        yield* immutableFields(child, [...path, field, { kind: "list_sub", index: at }]);
    }
  }
}

/** Whether an update may keep the stored value of a field that differs in the patch. */
const mayBeKept = (field) =>
  !isWritable(field) ||
  hasBehavior(field, "INPUT_ONLY") ||
  hasBehavior(field, "NON_EMPTY_DEFAULT") ||
  (field.fieldKind === "message" && !field.message.fields.some(isWritable));

/** A field's value with lists in no order, and without the inner fields that an update may keep. */
function essence(message, field) {
  if (!message.isSet(field)) return undefined;
  const text = (value) =>
    field.message
      ? JSON.stringify(value.fields.map((f) => mayBeKept(f) || essence(value, f)))
      : String(value);
  const value = message.get(field);
  if (field.fieldKind === "list") return [...value].map(text).sort().join();
  return field.fieldKind === "map"
    ? [...value]
        .map(([key, entry]) => [key, text(entry)])
        .sort()
        .join()
    : text(value);
}

export const LAWS = {
  "no call changes its arguments or shares anything with them"(pick, schema, resource) {
    const args = randomUpdate(pick, schema);
    const [stored, patch, mask] = args;
    const snapshot = structuredClone(args);
    const results = [
      resource.prepareCreate(patch),
      resource.validateUpdate(stored, patch, mask),
      resource.applyUpdate(stored, patch, mask),
      resource.planUpdate(stored, patch),
      resource.prepareResponse(stored),
      applyReadMask(schema, stored, mask),
    ];
    assert.deepEqual(structuredClone(args), snapshot);
    const given = objectsIn(args);
    assert(![...objectsIn(results)].some((object) => given.has(object)));
    return true;
  },

  "validateUpdate gives exactly the violations of applyUpdate"(pick, schema, resource) {
    const update = randomUpdate(pick, schema);
    const result = resource.applyUpdate(...update);
    assert.deepEqual(resource.validateUpdate(...update), result.ok ? [] : result.violations);
    return true;
  },

  "sending back a response with * gives what is stored"(pick, schema, resource) {
    const stored = randomResource(pick, schema);
    if (resource.validateUpdate(stored, stored, ["*"]).some(({ reason }) => reason === "REQUIRED"))
      return false;
    const result = resource.applyUpdate(stored, resource.prepareResponse(stored), ["*"]);
    assert.deepEqual(result, { ok: true, value: clone(schema, stored) });
    return true;
  },

  "applying an update twice is applying it once"(pick, schema, resource) {
    const [stored, patch, mask] = randomUpdate(pick, schema);
    const once = resource.applyUpdate(stored, patch, mask);
    if (!once.ok) return false;
    const twice = resource.applyUpdate(once.value, patch, mask);
    // Once `_env` is deleted, a stored `Env` makes that path look mangled.
    if (!twice.ok && twice.violations.every(({ message }) => message.includes("JSON form"))) return false;
    assert.deepEqual(twice, once);
    return true;
  },

  "after applying a plan, the next plan has no paths"(pick, schema, resource) {
    const [stored, desired] = randomUpdate(pick, schema);
    const live = pick(2) ? stored : resource.prepareResponse(stored);
    const mapKeys = oneOf(pick, ["always", "json-safe", "never"]);
    const { paths, violations, changes, unverifiable } = resource.planUpdate(live, desired, { mapKeys });
    assert.equal(paths.length === 0, changes.length === 0);
    if (unverifiable.length === 0)
      assert.deepEqual(violations, resource.validateUpdate(live, desired, ["*"]));
    if (violations.length > 0 || paths.length === 0) return false;
    const result = resource.applyUpdate(live, desired, paths);
    // A whole list carries its unverifiable fields along, and then the server has the last word on them.
    if (!result.ok && unverifiable.length > 0) return false;
    assert.deepEqual(result.violations, undefined);
    assert.deepEqual(resource.planUpdate(result.value, desired).paths, []);
    return true;
  },

  "the order, repeats and overlap of paths do not matter"(pick, schema, resource) {
    const [stored, patch] = randomUpdate(pick, schema);
    const mask = randomMask(pick, schema, patch);
    const covered = randomMask(pick, schema, stored).filter((path) =>
      mask.some((other) => path.startsWith(`${other}.`)),
    );
    const result = resource.applyUpdate(stored, patch, mask);
    if (result.violations?.[0].reason === "INVALID_MASK") return false;
    assert.deepEqual(
      resource.applyUpdate(stored, patch, [...covered, ...mask.toReversed(), ...mask]),
      result,
    );
    return true;
  },

  "reading with a mask and writing back with it changes nothing"(pick, schema, resource) {
    const stored = randomResource(pick, schema);
    const mask = randomMask(pick, schema, stored);
    const result = resource.applyUpdate(stored, applyReadMask(schema, stored, mask), mask);
    const isExcused = ({ reason, message }) => reason === "REQUIRED" || message.includes("JSON form");
    if (!result.ok && result.violations.every(isExcused)) return false;
    assert.deepEqual(result, { ok: true, value: clone(schema, stored) });
    return true;
  },

  "changing one IMMUTABLE field is caught at its path"(pick, schema, resource) {
    const stored = randomResource(pick, schema);
    const patch = reflect(schema, clone(schema, stored));
    const candidates = [...immutableFields(patch, [])];
    if (candidates.length === 0) return false;
    const [message, field, path] = oneOf(pick, candidates);
    const hadCase = field.oneof && message.oneofCase(field.oneof);
    const before = essence(message, field);
    setRandom(pick, message, field, path.length, true);
    if (essence(message, field) === before) return false;

    const expected = pathToString([...path, field.oneof && hadCase !== field ? field.oneof : field]);
    const found = resource
      .validateUpdate(stored, patch.message, ["*"])
      .filter(({ reason }) => reason === "IMMUTABLE");
    assert(found.length > 0, `nothing at ${expected}`);
    const isInside = (at) => field.fieldKind === "message" && at.startsWith(`${expected}.`);
    for (const { path: at } of found) assert(at === expected || isInside(at), `${at} is not ${expected}`);
    return true;
  },
};
