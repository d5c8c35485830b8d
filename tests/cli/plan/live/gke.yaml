addonsConfig:
  gcePersistentDiskCsiDriverConfig:
    enabled: true
  kubernetesDashboard:
    disabled: true
  networkPolicyConfig:
    disabled: true
autopilot: {}
autoscaling:
  autoscalingProfile: BALANCED
clusterIpv4Cidr: 10.52.0.0/14
createTime: "2026-02-11T08:21:45+00:00"
currentMasterVersion: 1.33.4-gke.1134000
currentNodeCount: 5
databaseEncryption:
  currentState: CURRENT_STATE_DECRYPTED
  state: DECRYPTED
defaultMaxPodsConstraint:
  maxPodsPerNode: "110"
endpoint: 203.0.113.17
etag: 5d0f7a1e-8a41-4c0b-9d55-3d6f2c1b7e90
initialClusterVersion: 1.32.2-gke.1182003
ipAllocationPolicy:
  clusterIpv4CidrBlock: 10.52.0.0/14
  stackType: IPV4
  useIpAliases: true
labelFingerprint: a9dc16a7
location: europe-west1
locations:
  - europe-west1-b
  - europe-west1-c
loggingConfig:
  componentConfig:
    enableComponents:
      - SYSTEM_COMPONENTS
      - WORKLOADS
maintenancePolicy:
  resourceVersion: e3b0c442
masterAuth:
  clusterCaCertificate: LS0tLS1CRUdJTg==
name: shop
network: default
nodePools:
  - autoscaling:
      enabled: true
      locationPolicy: BALANCED
      maxNodeCount: 5
      minNodeCount: 1
    config:
      diskSizeGb: 100
      diskType: pd-balanced
      imageType: COS_CONTAINERD
      machineType: e2-standard-4
      metadata:
        disable-legacy-endpoints: "true"
      oauthScopes:
        - https://www.googleapis.com/auth/cloud-platform
      serviceAccount: default
    initialNodeCount: 3
    management:
      autoRepair: true
      autoUpgrade: true
    name: default-pool
    status: RUNNING
    upgradeSettings:
      maxSurge: 1
      strategy: SURGE
    version: 1.33.4-gke.1134000
  - config:
      diskSizeGb: 200
      machineType: n2-highmem-8
      spot: true
      taints:
        - effect: NO_SCHEDULE
          key: batch
          value: "true"
    initialNodeCount: 2
    name: batch
    status: RUNNING_SOMEHOW
    version: 1.33.4-gke.1134000
quantumMeshConfig:
  enabled: false
releaseChannel:
  channel: REGULAR
resourceLabels:
  goog-terraform-provisioned: "true"
  team: shop
selfLink: https://container.googleapis.com/v1/projects/acme/locations/europe-west1/clusters/shop
shieldedNodes:
  enabled: true
status: RUNNING
subnetwork: default
zone: europe-west1
