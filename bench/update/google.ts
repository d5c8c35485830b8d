// Resources of other Google APIs, at the size that their quickstarts give them, each with one small edit.
import {
  type DescMessage,
  fromBinary,
  fromJson,
  type JsonObject,
  type Message,
  toBinary,
} from "@bufbuild/protobuf";
import { bufBuild, googleapisInput } from "../../tests/support/compile.js";

/** A stored resource and an edited copy, decoded apart. */
export interface Sample {
  readonly schema: DescMessage;
  readonly stored: Message;
  readonly patch: Message;
}

const time = "2026-03-01T10:00:00Z";
const parent = "projects/example/locations/us-central1";
const nodePool = (name: string): JsonObject => ({
  name,
  initialNodeCount: 3,
  locations: ["us-central1-a", "us-central1-b"],
  version: "1.31.4-gke.1183000",
  config: {
    machineType: "e2-standard-4",
    diskSizeGb: 100,
    oauthScopes: ["https://www.googleapis.com/auth/cloud-platform"],
    metadata: { "disable-legacy-endpoints": "true" },
    shieldedInstanceConfig: { enableIntegrityMonitoring: true },
  },
  autoscaling: { enabled: true, minNodeCount: 1, maxNodeCount: 6 },
  management: { autoUpgrade: true, autoRepair: true },
  upgradeSettings: { maxSurge: 1 },
});

const RESOURCES: Record<string, (edit: string) => JsonObject> = {
  "google.pubsub.v1.Subscription": (edit) => ({
    name: "projects/example/subscriptions/orders",
    topic: "projects/example/topics/orders",
    pushConfig: {
      pushEndpoint: `https://${edit}.example.com/push`,
      oidcToken: { serviceAccountEmail: "push@example.com" },
    },
    ackDeadlineSeconds: 20,
    messageRetentionDuration: "604800s",
    labels: { team: "shop" },
    retryPolicy: { minimumBackoff: "10s", maximumBackoff: "600s" },
    state: "ACTIVE",
  }),
  "google.cloud.secretmanager.v1.Secret": (edit) => ({
    name: "projects/example/secrets/database",
    replication: { userManaged: { replicas: [{ location: "us-east1" }, { location: "us-west1" }] } },
    createTime: time,
    labels: { env: edit, team: "shop" },
    topics: [{ name: "projects/example/topics/rotations" }],
    rotation: { nextRotationTime: time },
  }),
  "google.cloud.run.v2.Service": (edit) => ({
    name: `${parent}/services/shop`,
    generation: "7",
    labels: { team: "shop" },
    createTime: time,
    updateTime: time,
    ingress: "INGRESS_TRAFFIC_ALL",
    template: {
      scaling: { maxInstanceCount: 20 },
      timeout: "300s",
      serviceAccount: "shop@example.com",
      containers: [
        {
          image: `us-docker.pkg.dev/example/shop:${edit}`,
          env: ["MODE", "REGION", "QUEUE", "BUCKET"].map((name) => ({ name, value: name.toLowerCase() })),
          resources: { limits: { cpu: "1", memory: "512Mi" }, cpuIdle: true },
          ports: [{ name: "http1", containerPort: 8080 }],
          startupProbe: { timeoutSeconds: 240, periodSeconds: 240, tcpSocket: { port: 8080 } },
        },
      ],
    },
    traffic: [{ type: "TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST", percent: 100 }],
    conditions: ["RoutesReady", "ConfigurationsReady"].map((type) => ({
      type,
      state: "CONDITION_SUCCEEDED",
      lastTransitionTime: time,
    })),
    uri: "https://shop.example.com",
  }),
  "google.container.v1.Cluster": (edit) => ({
    name: "shop",
    network: "default",
    locations: ["us-central1-a", "us-central1-b"],
    resourceLabels: { env: edit },
    nodePools: ["web", "batch", "system"].map(nodePool),
    addonsConfig: { httpLoadBalancing: {}, gcePersistentDiskCsiDriverConfig: { enabled: true } },
    ipAllocationPolicy: { useIpAliases: true, clusterIpv4CidrBlock: "10.4.0.0/14" },
    releaseChannel: { channel: "REGULAR" },
    workloadIdentityConfig: { workloadPool: "example.svc.id.goog" },
    status: "RUNNING",
  }),
};

/** Compiles the schemas from the `google-proto-files` package, and builds each sample. */
export function googleSamples(): Sample[] {
  const names = Object.keys(RESOURCES);
  const types = bufBuild(...googleapisInput(names.map((name) => name.split(".").slice(0, -1).join("/"))));
  return Object.entries(RESOURCES).map(([name, json]) => {
    const schema: DescMessage = types.getMessage(name);
    const decoded = (edit: string): Message =>
      fromBinary(schema, toBinary(schema, fromJson(schema, json(edit))));
    return { schema, stored: decoded("old"), patch: decoded("new") };
  });
}
