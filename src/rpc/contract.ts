import type { MethodDefinition } from "@grpc/grpc-js";
import protobuf from "protobufjs";
import { packageFile } from "../package-file.ts";

const root = protobuf.loadSync(packageFile("proto/radthread/v1/inference.proto"));

function codecOf(name: string): { serialize(value: object): Buffer; deserialize(bytes: Buffer): object } {
  const type = root.lookupType(`radthread.v1.${name}`);
  return {
    serialize: (value) => Buffer.from(type.encode(type.fromObject(value)).finish()),
    deserialize: (bytes) => type.toObject(type.decode(bytes), { enums: String, defaults: true }),
  };
}

const request = codecOf("AnnotateRequest");
const response = codecOf("AnnotateResponse");

export const ANNOTATE: MethodDefinition<object, object> = {
  path: "/radthread.v1.InferenceService/Annotate",
  requestStream: false,
  responseStream: false,
  requestSerialize: request.serialize,
  requestDeserialize: request.deserialize,
  responseSerialize: response.serialize,
  responseDeserialize: response.deserialize,
};
