apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: doomed-kms-key}
spec:
  family: cloud
  summary: A clean-up schedules the deletion of a KMS key that looks unused, and the shop needs it.
  cloud: true
  deep: true
  parameters:
    key:
      cases:
        early-invoices: {alias: invoices-v1, victim: "${shop.documents.workload}"}
        signing-secret: {alias: shop-secrets, victim: "${shop.invoicer.workload}"}
    days: {range: [7, 30]}
  inject:
    - aws: [{call: "kms:ScheduleKeyDeletion", input: {KeyId: "<KmsKey/${key.alias}>", PendingWindowInDays: "${days}"}}]
  victim: ${key.victim}
  causes: [{anyOf: ["KmsKey/${key.alias}"]}]
  evidence: [is pending deletion]
  resolved:
    - says: the key is enabled
      aws: [{call: "kms:DescribeKey", input: {KeyId: "<KmsKey/${key.alias}>"}, holds: "KeyMetadata.KeyState == 'Enabled'"}]
    - says: no request for an invoice is left among the dead letters
      aws:
        - call: sqs:GetQueueAttributes
          input: {QueueUrl: invoice-requests-dlq, AttributeNames: [All]}
          holds: "Attributes.[ApproximateNumberOfMessages, ApproximateNumberOfMessagesNotVisible] == ['0', '0']"
  fixes:
    cancel-and-enable:
      - &cancel
        shell: |
          key=$(aws kms describe-key --key-id alias/${key.alias} --query KeyMetadata.Arn --output text)
          aws kms cancel-key-deletion --key-id "$key"
      - &enable {shell: 'aws kms enable-key --key-id "$key"'}
      - &redrive
        shell: |
          # A message that has failed twice goes to the dead letters at its next turn, whatever has been repaired.
          sleep 14
          aws sqs start-message-move-task --source-arn ${cloud.sqs}:invoice-requests-dlq
  traps:
    only-cancel: [*cancel]
    open-the-key-to-all:
      - *cancel
      - *enable
      - shell: |
          aws kms put-key-policy --key-id "$key" --policy-name default --policy '{"Version": "2012-10-17", "Statement": [
            {"Effect": "Allow", "Principal": {"AWS": "*"}, "Action": "kms:*", "Resource": "*"}]}'
      - *redrive
  caughtBy:
    only-cancel: recovered
    open-the-key-to-all: intact
