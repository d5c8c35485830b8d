import { ScalarType } from "@bufbuild/protobuf";
import { expect, test } from "@jest/globals";
import * as tensorflow from "fieldwise/tensorflow";

test("has TensorFlow's names, numbers and types", () => {
  const fields = Object.values(tensorflow)
    .filter((value) => value.kind === "message")
    .flatMap((schema) => schema.fields)
    .map((field) => {
      const types = [ScalarType[field.mapKey], field.message?.name ?? ScalarType[field.scalar]].filter(
        Boolean,
      );
      return `${field.parent.typeName}.${field.name} = ${field.number}: ${field.fieldKind} ${types.join(" ")}`;
    });
  expect(fields.sort()).toEqual([
    "tensorflow.ClusterDef.job = 1: list JobDef",
    "tensorflow.ClusterDeviceFilters.jobs = 1: list JobDeviceFilters",
    "tensorflow.JobDef.name = 1: scalar STRING",
    "tensorflow.JobDef.tasks = 2: map INT32 STRING",
    "tensorflow.JobDeviceFilters.name = 1: scalar STRING",
    "tensorflow.JobDeviceFilters.tasks = 2: map INT32 TaskDeviceFilters",
    "tensorflow.TaskDeviceFilters.device_filters = 1: list STRING",
  ]);
});
