import {
  createRegistry,
  type DescExtension,
  type DescFile,
  type DescMessage,
  type Registry,
} from "@bufbuild/protobuf";
import {
  file_google_protobuf_api,
  file_google_protobuf_descriptor,
  file_google_protobuf_duration,
  file_google_protobuf_empty,
  file_google_protobuf_field_mask,
  file_google_protobuf_struct,
  file_google_protobuf_timestamp,
  file_google_protobuf_wrappers,
} from "@bufbuild/protobuf/wkt";
import { file_google_rpc_error_details } from "../../gen/google/rpc/error_details_pb.js";
import { file_google_rpc_status } from "../../gen/google/rpc/status_pb.js";
import { withImports } from "./descriptors.js";

/** With their imports, these hold the types of `google.protobuf` and `google.rpc`. */
const STANDARD_FILES = [
  file_google_protobuf_api,
  file_google_protobuf_descriptor,
  file_google_protobuf_duration,
  file_google_protobuf_empty,
  file_google_protobuf_field_mask,
  file_google_protobuf_struct,
  file_google_protobuf_timestamp,
  file_google_protobuf_wrappers,
  file_google_rpc_error_details,
  file_google_rpc_status,
];

/** The types that can be read inside an Any, and the extensions that count as fields. Most schemas need neither. */
export class KnownTypes {
  readonly #files: readonly DescFile[];
  readonly #registries: readonly Registry[];
  #registry: Registry | undefined;
  #extensions: Map<string, Map<number, DescExtension>> | undefined;

  constructor(files: readonly DescFile[], registries: readonly Registry[]) {
    this.#files = files;
    this.#registries = registries;
  }

  /** The standard types, those of the files and their imports, and those of the registries. Later ones win. */
  get registry(): Registry {
    this.#registry ??= createRegistry(
      ...withImports(STANDARD_FILES),
      ...withImports(this.#files),
      ...this.#registries,
    );
    return this.#registry;
  }

  /** The known extensions of a message. */
  extensionsOf(message: DescMessage): DescExtension[] {
    if (message.proto.extensionRange.length === 0) return [];
    this.#extensions ??= extensionsByExtendee(this.registry);
    return [...(this.#extensions.get(message.typeName)?.values() ?? [])];
  }
}

function extensionsByExtendee(registry: Registry): Map<string, Map<number, DescExtension>> {
  const index = new Map<string, Map<number, DescExtension>>();
  for (const desc of registry) {
    if (desc.kind !== "extension") continue;
    const { typeName } = desc.extendee;
    index.set(typeName, (index.get(typeName) ?? new Map<number, DescExtension>()).set(desc.number, desc));
  }
  return index;
}
