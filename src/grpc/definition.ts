import type { DescMethod } from "@bufbuild/protobuf";
import type { MethodDefinition } from "@grpc/grpc-js";
import type { MessageData, MethodCodecs } from "../service/index.js";
import { toBuffer } from "./errors.js";

/** How grpc-js sends and receives the messages of a method. */
export function methodDefinition(
  { parent, name, methodKind }: DescMethod,
  { input, output }: MethodCodecs,
): MethodDefinition<MessageData, MessageData> {
  return {
    path: `/${parent.typeName}/${name}`,
    originalName: name,
    requestStream: methodKind === "client_streaming" || methodKind === "bidi_streaming",
    responseStream: methodKind === "server_streaming" || methodKind === "bidi_streaming",
    requestSerialize: (request) => toBuffer(input.toBinary(request)),
    requestDeserialize: (bytes) => input.fromBinary(bytes),
    responseSerialize: (response) => toBuffer(output.toBinary(response)),
    responseDeserialize: (bytes) => output.fromBinary(bytes),
  };
}
