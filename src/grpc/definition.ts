import type { DescMethod, DescService, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import type { MethodDefinition } from "@grpc/grpc-js";
import type { MessageData, MethodCodecs } from "../service/index.js";
import { toBuffer } from "./errors.js";

/** The definition of a service, as grpc-js and the frameworks on top of it take it. */
export type GrpcDefinition<Service extends DescService> = {
  readonly [Name in keyof Service["method"]]: DefinitionOf<Service["method"][Name]>;
};

/** What is sent can be plain data, and what is received is a message. */
interface DefinitionOf<Method extends DescMethod>
  extends MethodDefinition<MessageInitShape<Method["input"]>, MessageInitShape<Method["output"]>> {
  requestDeserialize(bytes: Buffer): MessageShape<Method["input"]>;
  responseDeserialize(bytes: Buffer): MessageShape<Method["output"]>;
}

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
