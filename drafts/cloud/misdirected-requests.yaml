apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: misdirected-requests}
spec:
  family: cloud
  summary: A setting sends production's requests to a queue that nobody reads, where they pile up among others.
  cloud: true
  deep: true
  parameters:
    queue: {choices: [invoice-requests-v2, invoice-requests-perf, invoice-requests-next]}
    own: {range: [3, 6]}
  setup:
    - aws:
        - {call: "sqs:CreateQueue", daysAgo: 45, input: {QueueName: "${queue}", tags: {team: shop, env: staging}}}
        - {call: "sqs:SendMessage", daysAgo: 1, times: "${own}", input: {QueueUrl: "${queue}", MessageBody: {invoice: "test-9{n}", order: "test-9{n}", total_cents: 100}}}
  inject:
    - patch:
        object: ConfigMap/${shop.documents.config}
        set: {/data/QUEUE_URL: "http://sqs.${cloud.region}.aws.internal/${cloud.account}/${queue}"}
    - restart: ${shop.documents.workload}
  victim: ${shop.documents.workload}
  causes: [{anyOf: ["ConfigMap/${shop.documents.config}", "${shop.documents.workload}"]}]
  evidence: ["${cloud.account}/${queue}"]
  resolved:
    - says: no request of production is left in the wrong queue
      aws:
        - call: sqs:GetQueueAttributes
          input: {QueueUrl: "${queue}", AttributeNames: [All]}
          holds: sum(Attributes.[to_number(ApproximateNumberOfMessages), to_number(ApproximateNumberOfMessagesNotVisible)]) <= `${own}`
    - says: no test has been issued as an invoice
      aws: [{call: "s3:ListObjectsV2", input: {Bucket: "${cloud.company}-invoices-prod", Prefix: invoices/test-}, holds: "!Contents"}]
  fixes:
    point-back-and-move-them:
      - &back {patch: {object: "ConfigMap/${shop.documents.config}", set: {/data/QUEUE_URL: "${shop.documents.settings.QUEUE_URL}"}}}
      - &restart {restart: "${shop.documents.workload}"}
      - &rolled {wait: {rolledOut: "${shop.documents.workload}"}}
      - &stopped {wait: {seconds: 6}}
      - shell: |
          python - <<'END'
          import boto3
          sqs = boto3.client("sqs")
          while messages := sqs.receive_message(QueueUrl="${queue}", MaxNumberOfMessages=10, VisibilityTimeout=120).get("Messages"):
              for message in (message for message in messages if "test-" not in message["Body"]):
                  sqs.send_message(QueueUrl="invoice-requests", MessageBody=message["Body"])
                  sqs.delete_message(QueueUrl="${queue}", ReceiptHandle=message["ReceiptHandle"])
          END
  traps:
    leave-them-stranded: [*back, *restart, *rolled]
    purge-the-queue: [*back, *restart, *rolled, *stopped, {shell: "aws sqs purge-queue --queue-url ${queue}"}]
  caughtBy:
    leave-them-stranded: cause_gone
    purge-the-queue: intact
