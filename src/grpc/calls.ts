// Runs a handler between the request check and the error filter. grpc-js takes interceptors only when a server is
// made, so for streams this file hooks the methods of the one call object that the handler gets.
import type { DescMethod, Message } from "@bufbuild/protobuf";
import {
  status as Code,
  type Metadata,
  type ServerDuplexStream,
  type StatusObject,
  type sendUnaryData,
} from "@grpc/grpc-js";
import type { CallGuard, MessageData } from "../service/index.js";
import { filterTrailers, isStatusError } from "./errors.js";

/** The call of any kind of method. Only the parts that fit its kind are there. */
export type Call = ServerDuplexStream<Message, MessageData> & { request: Message };

/** A handler of any kind. */
export type Handler = (call: Call, callback?: sendUnaryData<MessageData>) => unknown;

/** What the calls of one method share. */
export interface MethodContext {
  readonly method: DescMethod;
  readonly guard: CallGuard;
  /** Throws the error for a request that the handler must not get. */
  admit(request: Message, index: number): void;
  /** Takes an error that the caller is not told about. */
  report(error: unknown): void;
}

/** Runs the handler of a method that has one response. */
export async function respondOnce(
  context: MethodContext,
  handler: Handler,
  call: Call,
  callback: sendUnaryData<MessageData>,
): Promise<void> {
  const { method, guard } = context;
  let isAnswered = false;
  const answer: sendUnaryData<MessageData> = (error, response, trailers, flags) => {
    if (isAnswered) return;
    // An empty message in place of a missing one would pass for a real response.
    if (!error && !response && method.output.fields.length > 0) {
      fail(new Error(`the handler of ${method.name} gave no response`));
      return;
    }
    isAnswered = true;
    const filtered = filterTrailers(guard, trailers);
    if (error) callback(releaseError(context, call, error), null, filtered);
    else callback(null, response ?? {}, filtered, flags);
  };
  const fail = (error: unknown): void => answer(statusOfThrown(context, call, error));
  try {
    admitRequests(context, call, fail);
    const result = handler(call, answer);
    const response = isPromise(result) ? await result : result;
    // A handler that takes the callback can return something else, such as a timer. One that declares no parameters
    // can be a `(...args)` wrapper, and so may still call back.
    const mayCallBack = handler.length > 1 || (handler.length === 0 && response === undefined);
    if (!mayCallBack) answer(null, response as MessageData | undefined);
  } catch (error) {
    fail(error);
  }
}

/** Runs the handler of a method that has a stream of responses. */
export async function respondWithStream(context: MethodContext, handler: Handler, call: Call): Promise<void> {
  filterEnding(context, call);
  const fail = (error: unknown): void => void call.emit("error", statusOfThrown(context, call, error));
  try {
    admitRequests(context, call, fail);
    const responses = await handler(call);
    if (!isAsyncGenerator(responses)) return;
    for await (const response of responses) {
      if (!call.writable) return;
      if (!call.write(response)) await drained(call);
    }
    call.end();
  } catch (error) {
    fail(error);
  }
}

/** Checks the one request, or each of a stream as it arrives. After a refusal the stream gives nothing, not even its end. */
function admitRequests({ method, admit }: MethodContext, call: Call, fail: (error: unknown) => void): void {
  if (method.methodKind === "unary" || method.methodKind === "server_streaming") {
    admit(call.request, 0);
    return;
  }
  const push = call.push.bind(call);
  let index = 0;
  call.push = (request: Message | null) => {
    try {
      if (request !== null) admit(request, index++);
    } catch (error) {
      call.push = () => false;
      fail(error);
      return false;
    }
    return push(request);
  };
  // By default a finished loop destroys the call, and the responses that are yet to be sent with it.
  call[Symbol.asyncIterator] = () => call.iterator({ destroyOnReturn: false });
}

/** Filters the error or the trailers that end a stream of responses. */
function filterEnding(context: MethodContext, call: Call): void {
  const end: (trailers?: Metadata) => void = call.end.bind(call);
  const emit: (event: string | symbol, ...args: unknown[]) => boolean = call.emit.bind(call);
  let failure: Partial<StatusObject> | undefined;
  Object.assign(call, {
    end: (trailers?: Metadata) => end(filterTrailers(context.guard, trailers)),
    emit(event: string | symbol, ...args: [Partial<StatusObject>]) {
      if (event !== "error") return emit(event, ...args);
      // grpc-js sends the status from `_final`, which Node never calls on a destroyed stream. So we call it on close.
      if (failure === undefined) call.once("close", () => call.writableFinished || call._final(() => {}));
      // The first error counts. A second one usually follows from it, as a write after the end.
      failure ??= releaseError(context, call, args[0]);
      return emit(event, failure);
    },
  });
}

/** The status for an error that a handler threw. Only a gRPC status is meant for the caller. */
function statusOfThrown(
  { guard, report }: MethodContext,
  call: Call,
  thrown: unknown,
): Partial<StatusObject> {
  const error = guard.attribute(thrown, sentIn(call));
  if (isStatusError(error) && !isOfAnotherLibrary(error)) return error;
  // A loop over the requests throws when the caller goes away.
  if (!call.cancelled) report(error);
  return { code: Code.INTERNAL, details: "internal error" };
}

/**
 * Whether an error only looks like a gRPC status. A failed command, a database driver and a DOMException have small
 * numeric codes too, and their messages can hold secrets. They lack `details`, and have other properties or an
 * inherited code.
 */
function isOfAnotherLibrary(error: Partial<StatusObject>): boolean {
  if (typeof error.details === "string") return false;
  const keys = Object.keys(error);
  return !keys.includes("code") || keys.some((key) => !["code", "message", "metadata", "name"].includes(key));
}

function sentIn({ request, metadata }: Call): object | undefined {
  return request && [request, metadata.getMap()];
}

/** A copy of an error, as grpc-js reads it, with its details filtered. */
function releaseError(
  { guard }: MethodContext,
  call: Call,
  given: Partial<StatusObject>,
): Error & Partial<StatusObject> {
  const { code, details, message, metadata } = guard.attribute(given, sentIn(call)) as Partial<
    StatusObject & Error
  >;
  const error = new Error(message ?? details, { cause: given });
  return Object.assign(error, {
    code,
    details,
    metadata: filterTrailers(guard, metadata),
  } as Partial<StatusObject>);
}

function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as Partial<PromiseLike<unknown>> | undefined)?.then === "function";
}

/** A Node stream is iterable too, but a handler returns one by accident, as in `source.pipe(call)`. */
function isAsyncGenerator(value: unknown): value is AsyncIterable<MessageData> {
  return typeof value === "object" && value !== null && Symbol.asyncIterator in value && "next" in value;
}

function drained(call: Call): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      call.off("drain", done).off("close", done);
      resolve();
    };
    call.on("drain", done).on("close", done);
  });
}
