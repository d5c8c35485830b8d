backendType: SECOND_GEN
connectionName: acme:europe-west1:orders
createTime: "2026-01-20T14:02:11.482Z"
databaseInstalledVersion: POSTGRES_16_9
databaseVersion: POSTGRES_16
etag: 0c4b1f6f0a
gceZone: europe-west1-b
instanceType: CLOUD_SQL_INSTANCE
ipAddresses:
  - ipAddress: 203.0.113.40
    type: PRIMARY
kind: sql#instance
name: orders
project: acme
region: europe-west1
settings:
  activationPolicy: ALWAYS
  availabilityType: REGIONAL
  backupConfiguration:
    backupRetentionSettings:
      retainedBackups: 7
      retentionUnit: COUNT
    enabled: true
    kind: sql#backupConfiguration
    pointInTimeRecoveryEnabled: true
    startTime: 03:00
  dataDiskSizeGb: "100"
  dataDiskType: PD_SSD
  databaseFlags:
    - name: max_connections
      value: "200"
    - name: log_checkpoints
      value: "on"
  deletionProtectionEnabled: true
  edition: ENTERPRISE
  ipConfiguration:
    authorizedNetworks:
      - kind: sql#aclEntry
        name: office
        value: 198.51.100.0/24
    ipv4Enabled: true
    sslMode: ENCRYPTED_ONLY
  kind: sql#settings
  settingsVersion: "14"
  storageAutoResize: true
  storageAutoResizeLimit: "0"
  tier: db-custom-2-8192
state: RUNNABLE
