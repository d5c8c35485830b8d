// Keeps databases in SQLite, as wire bytes. Every write names the etag that it expects to replace, so several
// servers can share one file and none needs a lock between its read and its write.
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { type Client, createClient, type InValue } from "@libsql/client";
import { DatabaseCodec } from "./gen/acme/hosting/v1/hosting_codec.js";
import type { Database } from "./gen/acme/hosting/v1/hosting_pb.js";

export class Store {
  readonly #sql: Client;

  private constructor(sql: Client) {
    this.#sql = sql;
  }

  /** Opens the file, or creates it. It holds passwords, so a new folder is for its owner only. */
  static async open(file: string): Promise<Store> {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    const sql = createClient({ url: pathToFileURL(file).href, timeout: 5000 });
    await sql.executeMultiple(`
      PRAGMA journal_mode = WAL;
      CREATE TABLE IF NOT EXISTS databases (
        name TEXT PRIMARY KEY, parent TEXT NOT NULL, etag TEXT NOT NULL, message BLOB NOT NULL
      );
      CREATE INDEX IF NOT EXISTS databases_by_parent ON databases (parent, name);
    `);
    return new Store(sql);
  }

  async get(name: string): Promise<Database | undefined> {
    const [database] = await this.#read("SELECT message FROM databases WHERE name = ?", name);
    return database;
  }

  /** Up to `limit` of a parent's databases, in the order of their names, starting after the name `after`. */
  list(parent: string, after: string, limit: number): Promise<Database[]> {
    const query = "SELECT message FROM databases WHERE parent = ? AND name > ? ORDER BY name LIMIT ?";
    return this.#read(query, parent, after, limit);
  }

  /** Returns false if the name is taken. */
  insert(parent: string, database: Database): Promise<boolean> {
    const statement = "INSERT INTO databases VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING";
    return this.#write(statement, database.name, parent, database.etag, DatabaseCodec.toBinary(database));
  }

  /** Returns false if another writer has changed or deleted `stored` since it was read. */
  replace(stored: Database, next: Database): Promise<boolean> {
    const statement = "UPDATE databases SET etag = ?, message = ? WHERE name = ? AND etag = ?";
    return this.#write(statement, next.etag, DatabaseCodec.toBinary(next), stored.name, stored.etag);
  }

  /** Returns false if another writer has changed or deleted `stored` since it was read. */
  delete(stored: Database): Promise<boolean> {
    return this.#write("DELETE FROM databases WHERE name = ? AND etag = ?", stored.name, stored.etag);
  }

  async #read(sql: string, ...args: InValue[]): Promise<Database[]> {
    const { rows } = await this.#sql.execute({ sql, args });
    return rows.map(({ message }) => DatabaseCodec.fromBinary(new Uint8Array(message as ArrayBuffer)));
  }

  async #write(sql: string, ...args: InValue[]): Promise<boolean> {
    return (await this.#sql.execute({ sql, args })).rowsAffected === 1;
  }
}
