// Creates a database on the example server, edits it, and reads a refusal: npm run example:client
import { randomUUID } from "node:crypto";
import { clone } from "@bufbuild/protobuf";
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { defineResource } from "fieldwise";
import { createCodecTransport, fromConnectError } from "fieldwise/connect";
import { HostingServiceCodecs } from "./gen/acme/hosting/v1/hosting_codec.js";
import { type Database, DatabaseSchema, HostingService } from "./gen/acme/hosting/v1/hosting_pb.js";

const MAX_ATTEMPTS = 5;

const databases = defineResource(DatabaseSchema);
const baseUrl = `http://127.0.0.1:${process.env.GRPC_PORT ?? 8081}`;
const transport = createCodecTransport(createGrpcTransport, { baseUrl, codecs: [HostingServiceCodecs] });
const hosting = createClient(HostingService, transport);

/** Reads a database, lets `edit` change it, and sends the difference. Starts again if another writer got in between. */
async function modify(name: string, edit: (database: Database) => void): Promise<Database> {
  for (let attempt = 1; ; attempt++) {
    const live = await hosting.getDatabase({ name });
    const desired = clone(DatabaseSchema, live);
    edit(desired);
    const { patch, paths } = databases.planUpdate(live, desired);
    if (paths.length === 0) return live;
    try {
      // The patch carries the etag of `live`.
      return await hosting.updateDatabase({ database: patch, updateMask: { paths } });
    } catch (error) {
      if (ConnectError.from(error).code !== Code.Aborted || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}

const { name } = await hosting.createDatabase({
  parent: "projects/shop",
  databaseId: `orders-${randomUUID().slice(0, 8)}`,
  database: { region: "eu-west", storageGb: 10, users: [{ name: "app", password: randomUUID() }] },
});
console.log(`Created ${name}`);

// The client cannot read the user's password, and the server keeps it.
const { storageGb, users } = await modify(name, (database) => {
  database.storageGb *= 2;
  for (const user of database.users) user.readOnly = true;
});
console.log(`It has ${storageGb} GB, and read-only users: ${users.map((user) => user.name)}`);

try {
  await modify(name, (database) => {
    database.region = "us-east";
  });
} catch (error) {
  const { violations } = fromConnectError(error);
  if (violations.length === 0) throw error;
  for (const { reason, message } of violations) console.log(`Refused as ${reason}: ${message}`);
}
