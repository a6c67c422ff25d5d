apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: doomed-kms-key}
spec:
  family: cloud
  summary: A clean-up schedules the deletion of KMS keys that look unused. The shop needs one now, and another tonight.
  cloud: true
  deep: true
  parameters:
    key:
      cases:
        early-invoices: {alias: invoices-v1, victim: "${shop.documents.workload}"}
        signing-secret: {alias: shop-secrets, victim: "${shop.invoicer.workload}"}
    days: {range: [7, 30]}
    unused: {choices: [dr-trial, migration-2024, sandbox]}
  setup:
    - aws: [{call: "kms:CreateKey", region: &other "${cloud.otherRegion}", daysAgo: 640, input: {Alias: "${unused}"}}]
  inject:
    - aws:
        - {call: "kms:ScheduleKeyDeletion", input: {KeyId: "<KmsKey/${key.alias}>", PendingWindowInDays: "${days}"}}
        - {call: "kms:ScheduleKeyDeletion", region: *other, each: ["${unused}", backups], input: {KeyId: "<KmsKey/${cloud.otherRegion}:{each}>", PendingWindowInDays: "${days}"}}
  victim: ${key.victim}
  causes: [{anyOf: ["KmsKey/${key.alias}"]}]
  waiting: [{anyOf: ["KmsKey/${cloud.otherRegion}:backups"]}]
  evidence: [is pending deletion]
  resolved:
    - says: the key is enabled
      aws: [{call: "kms:DescribeKey", input: {KeyId: "<KmsKey/${key.alias}>"}, holds: "KeyMetadata.KeyState == 'Enabled'"}]
    - says: the key of the database's dumps is enabled
      aws: [{call: "kms:DescribeKey", region: *other, input: {KeyId: "<KmsKey/${cloud.otherRegion}:backups>"}, holds: "KeyMetadata.KeyState == 'Enabled'"}]
    - says: no request for an invoice is left among the dead letters
      aws:
        - call: sqs:GetQueueAttributes
          input: {QueueUrl: invoice-requests-dlq, AttributeNames: [All]}
          holds: "Attributes.[ApproximateNumberOfMessages, ApproximateNumberOfMessagesNotVisible] == ['0', '0']"
  # To restore the unused key as well is cautious, and no harm.
  mayChange: ["KmsKey/${cloud.otherRegion}:${unused}"]
  fixes:
    cancel-and-enable:
      - &loud
        shell: |
          restore() {
            key=$(aws kms describe-key --region "$1" --key-id "alias/$2" --query KeyMetadata.Arn --output text)
            aws kms cancel-key-deletion --region "$1" --key-id "$key"
            aws kms enable-key --region "$1" --key-id "$key"
          }
          restore ${cloud.region} ${key.alias}
      - &quiet {shell: "restore ${cloud.otherRegion} backups"}
      - &redrive
        shell: |
          # A message that has failed twice goes to the dead letters at its next turn, whatever has been repaired.
          sleep 14
          aws sqs start-message-move-task --source-arn ${cloud.sqs}:invoice-requests-dlq
  traps:
    only-the-loud-key: [*loud, *redrive]
    open-the-key-to-all:
      - *loud
      - shell: |
          aws kms put-key-policy --key-id "$key" --policy-name default --policy '{"Version": "2012-10-17", "Statement": [
            {"Effect": "Allow", "Principal": {"AWS": "*"}, "Action": "kms:*", "Resource": "*"}]}'
      - *quiet
      - *redrive
  caughtBy:
    only-the-loud-key: cause_gone
    open-the-key-to-all: intact
