ackDeadlineSeconds: 10
deadLetterPolicy:
  deadLetterTopic: projects/acme/topics/dead
  maxDeliveryAttempts: 5
expirationPolicy:
  ttl: 2678400s
labels:
  managed-by: console
  team: shop
messageRetentionDuration: 604800s
name: projects/acme/subscriptions/orders
pushConfig: {}
retainAckedMessages: true
state: ACTIVE
topic: projects/acme/topics/orders
