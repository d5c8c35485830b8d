createTime: "2026-03-04T10:11:12.131415161Z"
destroyScheduledDuration: 2592000s
name: projects/acme/locations/global/keyRings/main/cryptoKeys/orders
nextRotationTime: "2027-03-01T00:00:00Z"
primary:
  algorithm: GOOGLE_SYMMETRIC_ENCRYPTION
  name: projects/acme/locations/global/keyRings/main/cryptoKeys/orders/cryptoKeyVersions/3
  protectionLevel: SOFTWARE
  state: ENABLED
purpose: ENCRYPT_DECRYPT
rotationPeriod: 7776000s
versionTemplate:
  algorithm: GOOGLE_SYMMETRIC_ENCRYPTION
  protectionLevel: SOFTWARE
