// Short files against resources as `gcloud describe` prints them.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { buf, root } from "../../support/compile.js";
import { workspace } from "../support.js";

const APIS = {
  "gke.yaml": ["container/v1", "container.v1.Cluster"],
  "sql.yaml": ["cloud/sql/v1", "DatabaseInstance"],
  "kms.yaml": ["cloud/kms/v1", "CryptoKey"],
  "run.json": ["cloud/run/v2", "v2.Service"],
  "pubsub.yaml": ["pubsub/v1", "v1.Subscription"],
};
const liveText = (name) => readFileSync(new URL(`live/${name}`, import.meta.url), "utf8");
const { run, path, read } = workspace({
  "old.yaml":
    "ackDeadlineSeconds: 10\nlabels: {team: shop}\ndeadLetterPolicy: {deadLetterTopic: t, maxDeliveryAttempts: 5}",
  "conf/fieldwise.yaml":
    "type: v1.Subscription\nschema: ../pubsub.yaml.binpb\nbehaviors:\n  google.pubsub.v1.Subscription.topic: IMMUTABLE\nignore: [labels.managed-by]\nmapKeys: never",
  "conf/typo.yaml": "type: Cluster\nignored: [labels]",
});

const googleapis = join(root, "node_modules/google-proto-files");
const config = JSON.stringify({ version: "v2", modules: [{ path: ".", excludes: ["google/protobuf"] }] });
for (const [name, [folder]] of Object.entries(APIS)) {
  const chosen = ["--path", join(googleapis, "google", folder), "--exclude-source-info"];
  execFileSync(buf, ["build", googleapis, "--config", config, ...chosen, "-o", path(`${name}.binpb`)]);
}

function plan(name, desired, flags = "", live = liveText(name)) {
  writeFileSync(path(name), live);
  writeFileSync(path("want.yaml"), desired);
  const schema = flags.includes("--config") ? "" : `-t ${APIS[name][1]} -s ${name}.binpb`;
  return run(`plan ${name} want.yaml ${schema} ${flags}`.split(" ").filter(Boolean));
}
const report = (...args) => JSON.parse(plan(...args).stdout);

test("a short GKE file plans what it says, and what the schema lacks is listed", () => {
  const desired =
    "locations: [europe-west1-b, europe-west1-d]\nnodePools: [{name: default-pool, autoscaling: {maxNodeCount: 9}}, {name: batch}]";
  const { status, stdout, stderr } = plan("gke.yaml", desired, "--detailed-exitcode");
  expect(status).toBe(3);
  expect(stdout).toContain(
    '  ~ node_pools[0].autoscaling.max_node_count = 5 -> 9\n  ~ locations\n      - "europe-west1-c"\n      + "europe-west1-d"\n\nPlan: 0 to add, 2 to change, 0 to remove.',
  );
  expect(stderr).toMatch(/gke.yaml:79:13: warning: .*RUNNING_SOMEHOW.*\n.*quantumMeshConfig/);
});

test("a Cloud SQL patch is written with its etag, and its password is not printed", () => {
  const { stdout } = plan(
    "sql.yaml",
    "rootPassword: hush\nsettings: {storageAutoResize: false}",
    "-o patch.json",
  );
  expect(stdout).toContain("+ root_password = (sensitive)\n");
  expect(stdout).toContain("Mask: settings.storage_auto_resize,root_password\n");
  expect(JSON.parse(read("patch.json"))).toMatchObject({
    etag: "0c4b1f6f0a",
    rootPassword: "hush",
    settings: { storageAutoResize: false, deletionProtectionEnabled: true },
  });
});

test("a label is added to a key, and an immutable value that is left out is no reason to delete it", () => {
  expect(report("kms.yaml", "labels: {team: db}", "--json")).toMatchObject({
    ok: true,
    paths: ["labels.team"],
  });
  const { status, stdout } = plan("kms.yaml", "purpose: ENCRYPT_DECRYPT", "--whole");
  expect(status).toBe(1);
  expect(stdout).toContain("Add them with their live values:\n  destroy_scheduled_duration\n");
  expect(stdout).not.toContain("-/+");
});

test("an image bump is one line", () => {
  expect(plan("run.json", "template: {containers: [{image: 'api:2'}]}").stdout).toMatch(
    /^ {2}~ template.containers\[0\].image = ".*api:1.4.0" -> "api:2"\n\nPlan: 0 to add, 1 to change, 0 to remove/,
  );
});

test("a list that holds a newer key is not sent, unless a flag allows the loss", () => {
  const live = liveText("run.json").replace('"image"', '"shinyNewField": 1, "image"');
  const desired = "template: {containers: [{image: 'api:2'}]}";
  expect(report("run.json", desired, "--json", live)).toMatchObject({
    ok: false,
    violations: [{ reason: "NEWER_SCHEMA", path: "template.containers[0]", file: "run.json" }],
    unknown: [{ kind: "key", name: "shinyNewField" }],
  });
  expect(plan("run.json", desired, "--drop-unknown", live).status).toBe(0);
});

test("an enum value that the schema lacks is neither overwritten nor passed over when it is cleared", () => {
  const live = liveText("run.json").replace("INGRESS_TRAFFIC_ALL", "INGRESS_TRAFFIC_MESH");
  for (const value of ["INGRESS_TRAFFIC_ALL", "null"]) {
    const { violations } = report("run.json", `ingress: ${value}`, "--json", live);
    expect(violations).toMatchObject([{ reason: "NEWER_SCHEMA", path: "ingress" }]);
  }
});

test("--whole with --ignore removes all but what is ignored", () => {
  const { paths } = report(
    "pubsub.yaml",
    "topic: projects/acme/topics/orders",
    "--whole --json --ignore labels.team,dead_letter_policy",
  );
  expect(paths).toEqual(expect.arrayContaining(["labels.managed-by", "retain_acked_messages"]));
  expect(paths.join()).not.toMatch(/team|dead_letter/);
});

test("null and false remove, and so does leaving out what the last file had", () => {
  const desired = "ackDeadlineSeconds: 10\nretainAckedMessages: false\nexpirationPolicy: null";
  expect(report("pubsub.yaml", desired, "--last-applied old.yaml --json").paths.sort()).toEqual([
    "dead_letter_policy",
    "expiration_policy",
    "labels.team",
    "retain_acked_messages",
  ]);
});

test("a config file gives the schema, behaviors and ignored paths, and flags add to it", () => {
  const desired = "topic: b\nfilter: f\nlabels: {managed-by: me, env: prod}";
  const flags =
    "--config conf/fieldwise.yaml --behavior google.pubsub.v1.Subscription.filter=immutable --json";
  expect(report("pubsub.yaml", desired, flags)).toMatchObject({
    changes: [
      { path: "topic", immutable: true },
      { path: 'labels["env"]' },
      { path: "filter", immutable: true },
    ],
    paths: ["topic", "labels", "filter"],
    replace: [""],
  });
});

test("a slip in a config file has its line", () => {
  expect(run("describe Cluster --config conf/typo.yaml")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('conf/typo.yaml:2:1: error: unknown key "ignored"; did you mean ignore?'),
  });
});
