// Answers the conformance runner. Generated codecs do all binary and JSON work; the stock runtime does text.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createRegistry } from "@bufbuild/protobuf";
import { fromText, toText } from "@bufbuild/protobuf/txtpb";
import * as wkt from "@bufbuild/protobuf/wkt";
import { serve } from "./protocol.js";

const folder = process.argv[2];
const exported = [];
for (const name of readdirSync(folder, { recursive: true })) {
  if (name.endsWith(".js")) exported.push(...Object.values(await import(pathToFileURL(join(folder, name)))));
}
const byType = (method) =>
  new Map(exported.filter((value) => value[method]).map((codec) => [codec.schema.typeName, codec]));
const codecs = byType("toBinary");
const jsonCodecs = byType("toJsonString");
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
  return jsonCodecs
    .get(codec.schema.typeName)
    .fromJsonString(payload.value, { registry, ignoreUnknownFields });
}

function serialize(codec, message, { requestedOutputFormat, printUnknownFields }) {
  switch (requestedOutputFormat) {
    case WireFormat.PROTOBUF:
      return { case: "protobufPayload", value: codec.toBinary(message) };
    case WireFormat.JSON:
      return {
        case: "jsonPayload",
        value: jsonCodecs.get(codec.schema.typeName).toJsonString(message, { registry }),
      };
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
    const ours =
      failure === "parseError"
        ? request.payload.case !== "textPayload"
        : request.requestedOutputFormat !== WireFormat.TEXT_FORMAT;
    return {
      case: ours && error.name !== "FieldwiseError" ? "runtimeError" : failure,
      value: String(error).toWellFormed(),
    };
  }
}

serve((request) => responses.toBinary({ result: answer(requests.fromBinary(request)) }));
