// Answers the conformance runner. Generated codecs do all binary work; the stock runtime does JSON and text.
import { readdirSync, readSync, writeSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { create, createRegistry, fromJsonString, toJsonString } from "@bufbuild/protobuf";
import { fromText, toText } from "@bufbuild/protobuf/txtpb";
import * as wkt from "@bufbuild/protobuf/wkt";

const folder = process.argv[2];
const exported = [];
for (const name of readdirSync(folder, { recursive: true })) {
  if (name.endsWith(".js")) exported.push(...Object.values(await import(pathToFileURL(join(folder, name)))));
}
const codecs = new Map(
  exported.filter((value) => value.schema).map((codec) => [codec.schema.typeName, codec]),
);
const registry = createRegistry(
  ...[...exported, ...Object.values(wkt)].filter((value) => value.kind === "file"),
);
const requests = codecs.get("conformance.ConformanceRequest");
const responses = codecs.get("conformance.ConformanceResponse");
const WireFormat = exported.find((value) => value.PROTOBUF);
const { JSON_IGNORE_UNKNOWN_PARSING_TEST } = exported.find((value) => value.BINARY_TEST);

function parse(codec, { payload, testCategory }) {
  if (payload.case === "protobufPayload") return codec.fromBinary(payload.value);
  if (payload.case === "textPayload") return fromText(codec.schema, payload.value, { registry });
  const ignoreUnknownFields = testCategory === JSON_IGNORE_UNKNOWN_PARSING_TEST;
  return fromJsonString(codec.schema, payload.value, { registry, ignoreUnknownFields });
}

function serialize(codec, message, { requestedOutputFormat, printUnknownFields }) {
  switch (requestedOutputFormat) {
    case WireFormat.PROTOBUF:
      return { case: "protobufPayload", value: codec.toBinary(message) };
    case WireFormat.JSON:
      return { case: "jsonPayload", value: toJsonString(codec.schema, message, { registry }) };
    case WireFormat.TEXT_FORMAT:
      return { case: "textPayload", value: toText(codec.schema, message, { registry, printUnknownFields }) };
    default:
      return { case: "runtimeError", value: `no output format ${requestedOutputFormat}` };
  }
}

function answer(request) {
  const codec = codecs.get(request.messageType);
  if (request.messageType.includes(".edition_unstable."))
    return { case: "skipped", value: "unstable edition" };
  if (codec === undefined) return { case: "runtimeError", value: `no codec for ${request.messageType}` };
  let failure = "parseError";
  try {
    const message = parse(codec, request);
    failure = "serializeError";
    return serialize(codec, message, request);
  } catch (error) {
    const ours = failure === "parseError" && request.payload.case === "protobufPayload";
    return {
      case: ours && error.name !== "FieldwiseError" ? "runtimeError" : failure,
      value: String(error).toWellFormed(),
    };
  }
}

/** The next `length` bytes of standard input, or nothing once it has ended. */
function receive(length) {
  const bytes = Buffer.alloc(length);
  for (let filled = 0; filled < length; ) {
    const count = readSync(0, bytes, filled, length - filled, null);
    if (count === 0) return undefined;
    filled += count;
  }
  return bytes;
}

for (let header = receive(4); header !== undefined; header = receive(4)) {
  const result = answer(requests.fromBinary(receive(header.readUInt32LE())));
  const response = responses.toBinary(create(responses.schema, { result }));
  header.writeUInt32LE(response.length);
  writeSync(1, Buffer.concat([header, response]));
}
