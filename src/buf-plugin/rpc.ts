// PluginRPC: one call per process, with the request on standard input and the response on standard output.
import {
  create,
  createRegistry,
  type DescMessage,
  fromBinary,
  fromJsonString,
  type MessageInitShape,
  type MessageShape,
  toBinary,
  toJsonString,
} from "@bufbuild/protobuf";
import { type Any, anyPack } from "@bufbuild/protobuf/wkt";
import {
  CheckRequestSchema,
  CheckResponseSchema,
  file_buf_plugin_check_v1_check,
  ListCategoriesResponseSchema,
  ListRulesResponseSchema,
} from "../../gen/buf/plugin/check/v1/check_pb.js";
import { field_behavior } from "../../gen/google/api/field_behavior_pb.js";
import { resource } from "../../gen/google/api/resource_pb.js";
import {
  Code,
  ErrorSchema,
  RequestSchema,
  ResponseSchema,
  SpecSchema,
} from "../../gen/pluginrpc/v1/pluginrpc_pb.js";
import { FieldwiseError, printable, quote } from "../core/index.js";
import { check, listCategories, listRules } from "./service.js";

/** How messages are written on standard input and output. */
export interface Format {
  read<Desc extends DescMessage>(schema: Desc, input: Uint8Array): MessageShape<Desc>;
  write<Desc extends DescMessage>(schema: Desc, message: MessageShape<Desc>): string | Uint8Array;
}

/** The format for a value of `--format`. */
export function formatNamed(name: string): Format {
  if (name === "binary") return { read: fromBinary, write: toBinary };
  if (name !== "json")
    throw new FieldwiseError("INVALID_ARGUMENT", `${quote(name)} is neither binary nor json`);
  const registry = createRegistry(file_buf_plugin_check_v1_check, field_behavior, resource);
  return {
    read: (schema, input) =>
      fromJsonString(schema, new TextDecoder().decode(input) || "{}", {
        registry,
        ignoreUnknownFields: true,
      }),
    write: (schema, message) => toJsonString(schema, message, { registry }),
  };
}

const SERVICE = "/buf.plugin.check.v1.CheckService";

const PROCEDURES = new Map<string, (input: Uint8Array, format: Format) => Any>([
  [`${SERVICE}/ListRules`, () => pack(ListRulesResponseSchema, listRules())],
  [`${SERVICE}/ListCategories`, () => pack(ListCategoriesResponseSchema, listCategories())],
  [
    `${SERVICE}/Check`,
    (input, format) => {
      const bytes = format.read(RequestSchema, input).value?.value ?? new Uint8Array();
      return pack(CheckResponseSchema, check(fromBinary(CheckRequestSchema, bytes)));
    },
  ],
]);

/** The answer to `--spec`. */
export function spec(format: Format): string | Uint8Array {
  return format.write(
    SpecSchema,
    create(SpecSchema, { procedures: [...PROCEDURES.keys()].map((path) => ({ path })) }),
  );
}

/** The procedure at `path`, as a function from standard input to standard output. A failure is a response too. */
export function procedureAt(path: string, format: Format): (input: Uint8Array) => string | Uint8Array {
  const procedure = PROCEDURES.get(path);
  if (!procedure)
    throw new FieldwiseError("NOT_FOUND", "expected --protocol, --spec or the path of a procedure");
  return (input) => {
    const response = create(ResponseSchema);
    try {
      response.value = procedure(input, format);
    } catch (error) {
      const message = printable(error instanceof Error ? error.message : String(error));
      response.error = create(ErrorSchema, { code: Code.INVALID_ARGUMENT, message });
    }
    return format.write(ResponseSchema, response);
  };
}

function pack<Desc extends DescMessage>(schema: Desc, init: MessageInitShape<Desc>): Any {
  return anyPack(schema, create(schema, init));
}
