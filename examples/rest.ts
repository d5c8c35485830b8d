// PATCH /v1/projects/{project}/databases/{database}, with a JSON merge patch as its body. The route calls
// UpdateDatabase through a client, so it gets the same interceptors, checks and filter as any other caller.
import type { IncomingMessage, ServerResponse } from "node:http";
import { type Client, Code, ConnectError } from "@connectrpc/connect";
import { isFieldwiseError, patchFromJson } from "fieldwise";
import { fromConnectError } from "fieldwise/connect";
import { DatabaseJson } from "./gen/acme/hosting/v1/hosting_json.js";
import { type Database, DatabaseSchema, type HostingService } from "./gen/acme/hosting/v1/hosting_pb.js";

type Hosting = Client<typeof HostingService>;

const MAX_BODY_BYTES = 2 ** 20;

/** As in google/rpc/code.proto. Any other code is a 500. */
const HTTP_STATUS: Partial<Record<Code, number>> = {
  [Code.InvalidArgument]: 400,
  [Code.FailedPrecondition]: 400,
  [Code.Unauthenticated]: 401,
  [Code.PermissionDenied]: 403,
  [Code.NotFound]: 404,
  [Code.Aborted]: 409,
  [Code.ResourceExhausted]: 429,
};

export async function servePatch(
  hosting: Hosting,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  response.setHeader("content-type", "application/json");
  try {
    response.end(DatabaseJson.toJsonBytes(await update(hosting, request)));
  } catch (thrown) {
    const error = ConnectError.from(thrown, isFieldwiseError(thrown) ? Code.InvalidArgument : Code.Internal);
    response.statusCode = HTTP_STATUS[error.code] ?? 500;
    if (response.statusCode === 500) console.error(thrown);
    const message = response.statusCode === 500 ? "internal error" : error.rawMessage;
    response.end(
      JSON.stringify({ error: { code: response.statusCode, message, ...fromConnectError(error) } }),
    );
  }
}

async function update(hosting: Hosting, request: IncomingMessage): Promise<Database> {
  const [path = "", query] = (request.url ?? "").split("?");
  if (!path.startsWith("/v1/")) throw new ConnectError("no such route", Code.NotFound);
  const name = path.slice("/v1/".length);
  const flags = { allowMissing: false, validateOnly: false };
  for (const [key, value] of new URLSearchParams(query)) {
    // Ignoring a misspelled validateOnly would turn a dry run into a write.
    if ((key !== "allowMissing" && key !== "validateOnly") || (value !== "true" && value !== "false"))
      refuse("the parameters are allowMissing and validateOnly, each true or false");
    flags[key] ||= value === "true";
  }

  // The paths are what the body mentions, so `false` is written, `null` clears, and the rest stays.
  const { patch, paths } = patchFromJson(DatabaseSchema, await readJson(request));
  if (patch.name !== "" && patch.name !== name) refuse("the name in the body differs from the URL");
  // `If-Match: *` accepts any version.
  const etag = request.headers["if-match"]?.replace(/^\*$|"/g, "") || patch.etag;
  if (patch.etag !== "" && patch.etag !== etag) refuse("the etag in the body differs from If-Match");
  return hosting.updateDatabase(
    { database: { ...patch, name, etag }, updateMask: { paths }, ...flags },
    { headers: { authorization: request.headers.authorization ?? "" } },
  );
}

async function readJson(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    // The rest of a body that is too large is read and dropped, so that the client gets to see the answer.
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  if (size > MAX_BODY_BYTES) refuse(`the body is larger than ${MAX_BODY_BYTES} bytes`);
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks)));
  } catch {
    // The parser's own message quotes the body, which can hold a password.
    return refuse("the body is not JSON in UTF-8");
  }
}

function refuse(problem: string): never {
  throw new ConnectError(problem, Code.InvalidArgument);
}
