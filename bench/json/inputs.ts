// The wire benchmark's messages, as JSON.
import { fromBinary, toJsonString } from "@bufbuild/protobuf";
import { readInputs } from "../wire/prepare.js";
import type { Row } from "../wire/rows.js";
import { schemaOf } from "./libraries.js";

/** A row's messages as protobuf-es writes them, and indented, with proto names and every object's keys reversed. */
export async function textsOf(row: Row): Promise<{ compact: string[]; indented: string[] }> {
  const schema = await schemaOf(row);
  const messages = readInputs(row).map((bytes) => fromBinary(schema, bytes));
  const indent = (text: string): string => JSON.stringify(JSON.parse(text, reverseKeys), undefined, 2);
  return {
    compact: messages.map((message) => received(toJsonString(schema, message))),
    indented: messages.map((message) =>
      received(indent(toJsonString(schema, message, { useProtoFieldName: true }))),
    ),
  };
}

function reverseKeys(_: string, value: unknown): unknown {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return isObject ? Object.fromEntries(Object.entries(value).reverse()) : value;
}

/** The text in the internal form that it has when it comes from a socket or a file. */
function received(text: string): string {
  return Buffer.from(text).toString();
}
