// The five standard methods of a resource. `withFieldwise` has checked each request's REQUIRED fields before it
// gets here, and removes the passwords from whatever is returned.
import { randomUUID } from "node:crypto";
import { create } from "@bufbuild/protobuf";
import { timestampNow } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError, type ServiceImpl } from "@connectrpc/connect";
import { defineResource } from "fieldwise";
import { toConnectError } from "fieldwise/connect";
import { type Database, DatabaseSchema, type HostingService } from "./gen/acme/hosting/v1/hosting_pb.js";
import type { Store } from "./store.js";

export const databases = defineResource(DatabaseSchema);

const DEFAULT_PAGE_SIZE = 50;
const MAX_PAGE_SIZE = 500;
/** What AIP-122 recommends for an ID that the user chooses. */
const ID = /^[a-z]([a-z\d-]{0,61}[a-z\d])?$/;

export function createHandlers(store: Store): ServiceImpl<typeof HostingService> {
  /** Stores a new database. Returns undefined if the name is taken. */
  async function insert(name: string, input: Database, validateOnly: boolean): Promise<Database | undefined> {
    const result = databases.prepareCreate(input);
    if (!result.ok) throw toConnectError(result.violations, { prefix: "database" });
    if (validateOnly) return (await store.get(name)) ? undefined : { ...result.value, name };
    const next = newVersion({ ...result.value, name });
    next.createTime = next.updateTime;
    return (await store.insert(databases.name.parent(name) ?? "", next)) ? next : undefined;
  }

  return {
    async getDatabase({ name, readMask }) {
      const stored = (await store.get(checkName("name", name))) ?? notFound(name);
      return databases.prepareResponse(stored, readMask);
    },

    async listDatabases({ parent, pageSize, pageToken, readMask }) {
      checkParent(parent);
      if (pageSize < 0) refuse("page_size", "cannot be negative");
      const size = Math.min(pageSize || DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE);
      const after = Buffer.from(pageToken, "base64url").toString();
      if (pageToken && databases.name.parent(after) !== parent) refuse("page_token", "is not from this list");
      const found = await store.list(parent, after, size + 1);
      const last = found.length > size ? found[size - 1] : undefined;
      return {
        databases: found.slice(0, size).map((stored) => databases.prepareResponse(stored, readMask)),
        nextPageToken: Buffer.from(last?.name ?? "").toString("base64url"),
      };
    },

    async createDatabase({ parent, databaseId, database = create(DatabaseSchema), validateOnly }) {
      checkId("database_id", databaseId);
      const name = databases.name.format({ ...checkParent(parent), database: databaseId });
      const created = await insert(name, database, validateOnly);
      if (created === undefined) throw new ConnectError(`${name} exists`, Code.AlreadyExists);
      return created;
    },

    async updateDatabase({ database = create(DatabaseSchema), updateMask, allowMissing, validateOnly }) {
      const name = checkName("database.name", database.name);
      // A write fails only if another one got in first. The update is then applied to that one's result,
      // or refused as ETAG_MISMATCH if the caller sent an etag.
      for (;;) {
        const stored = await store.get(name);
        if (stored === undefined) {
          // An etag says that the caller meant a version that it had read, so a deleted one is not brought back.
          if (!allowMissing || database.etag !== "") notFound(name);
          const created = await insert(name, database, validateOnly);
          if (created !== undefined) return created;
          continue;
        }
        const result = databases.applyUpdate(stored, database, updateMask);
        if (!result.ok) throw toConnectError(result.violations, { prefix: "database" });
        if (validateOnly || !result.changed) return result.value;
        const next = newVersion(result.value);
        if (await store.replace(stored, next)) return next;
      }
    },

    async deleteDatabase({ name, etag, allowMissing, validateOnly }) {
      checkName("name", name);
      for (;;) {
        const stored = await store.get(name);
        if (stored === undefined) return allowMissing ? {} : notFound(name);
        const violations = databases.checkEtag(stored, etag);
        if (violations.length > 0) throw toConnectError(violations);
        if (stored.deletionProtection) {
          const violation = { path: "name", reason: "PROTECTED", message: `${name} has deletion_protection` };
          throw toConnectError([violation], { code: Code.FailedPrecondition });
        }
        if (validateOnly || (await store.delete(stored))) return {};
      }
    },
  };
}

/** The etag is random. A hash of the message would let a reader test guesses at its passwords. */
function newVersion(database: Database): Database {
  return { ...database, etag: randomUUID(), updateTime: timestampNow() };
}

function checkName(path: string, name: string): string {
  const parts = databases.name.parse(name) ?? refuse(path, `must be ${databases.name.patterns[0]}`);
  for (const id of Object.values(parts)) checkId(path, id);
  return name;
}

function checkParent(parent: string): Record<string, string> {
  const parts = databases.name.parseParent(parent) ?? refuse("parent", "must be projects/{project}");
  for (const id of Object.values(parts)) checkId("parent", id);
  return parts;
}

function checkId(path: string, id: string): void {
  if (!ID.test(id)) refuse(path, `an ID must match ${ID.source}`);
}

function refuse(path: string, problem: string): never {
  throw toConnectError([{ path, reason: "INVALID_VALUE", message: `${path}: ${problem}` }]);
}

function notFound(name: string): never {
  throw new ConnectError(`${name} does not exist`, Code.NotFound);
}
