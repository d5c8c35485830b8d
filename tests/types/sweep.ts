// Checks mask paths and generated types on a slice of googleapis, or on the folders that are given as arguments.
import { sweep } from "./googleapis.js";

// Between them: the largest resources, recursive types, Structs, wrappers, custom JSON names and odd field names.
const SLICE = [
  "google/container/v1",
  "google/cloud/bigquery/v2",
  "google/cloud/biglake/v1",
  "google/cloud/backupdr/v1",
  "google/cloud/run/v2",
  "google/cloud/sql/v1",
  "google/firestore/v1",
  "google/privacy/dlp/v2",
  "google/ai/generativelanguage/v1beta",
];

const given = process.argv.slice(2);
for (const [index, folder] of (given.length > 0 ? given : SLICE).entries()) {
  const options = { target: index % 3 === 2 ? "js+dts" : "ts", exactOptionalPropertyTypes: index % 2 === 0 };
  const { errors, messages, valid, invalid } = sweep([folder], options);
  for (const error of errors.slice(0, 10)) console.error(error.slice(0, 2000));
  console.log(
    `${folder}: ${messages} messages, ${valid} valid and ${invalid} invalid paths, ${errors.length} errors`,
  );
  if (errors.length > 0 || valid === 0) process.exitCode = 1;
}
