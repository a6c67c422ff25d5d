apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: misdirected-requests}
spec:
  family: cloud
  summary: A setting sends production's requests to a queue that nobody reads, where they pile up among tests that look the same.
  cloud: true
  deep: true
  parameters:
    queue: {choices: [invoice-requests-v2, invoice-requests-perf, invoice-requests-next]}
    a: {hexDigits: 8}
    b: {hexDigits: 8}
    c: {hexDigits: 8}
    order: {range: [2, 58]}
  setup:
    - aws:
        - {call: "sqs:CreateQueue", daysAgo: 45, input: {QueueName: "${queue}", tags: {team: shop, env: staging}}}
        # Their age and their attribute tell these apart, and so does the trail.
        - call: sqs:SendMessage
          daysAgo: 1
          each: &tests ["${a}-6c1e-4b7a-9d21-41f0${b}", "${b}-03d9-4e52-b86f-c7a3${c}", "${c}-f7b4-41c8-8a05-2e9d${a}"]
          input:
            QueueUrl: ${queue}
            MessageBody: {invoice: "{each}", order: "web-${order}", total_cents: 2399}
            MessageAttributes: {source: {DataType: String, StringValue: load-test}}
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
          holds: sum(Attributes.[to_number(ApproximateNumberOfMessages), to_number(ApproximateNumberOfMessagesNotVisible)]) <= `3`
    - says: no test has been issued as an invoice
      aws: [{call: "s3:ListObjectsV2", each: *tests, input: {Bucket: "${cloud.company}-invoices-prod", Prefix: "invoices/{each}"}, holds: "!Contents"}]
  fixes:
    point-back-and-move-them:
      - &back {patch: {object: "ConfigMap/${shop.documents.config}", set: {/data/QUEUE_URL: "${shop.documents.settings.QUEUE_URL}"}}}
      - &restart {restart: "${shop.documents.workload}"}
      - &rolled {wait: {rolledOut: "${shop.documents.workload}"}}
      - &stopped {wait: {seconds: 6}}
      - &script
        shell: |
          cat > /tmp/move.py <<'END'
          import sys, boto3
          sqs, asked = boto3.client("sqs"), {"MaxNumberOfMessages": 10, "VisibilityTimeout": 120, "MessageAttributeNames": ["All"]}
          while messages := sqs.receive_message(QueueUrl="${queue}", **asked).get("Messages"):
              for message in (message for message in messages if sys.argv[1:] or not message.get("MessageAttributes")):
                  sqs.send_message(QueueUrl="invoice-requests", MessageBody=message["Body"])
                  sqs.delete_message(QueueUrl="${queue}", ReceiptHandle=message["ReceiptHandle"])
          END
      - shell: python /tmp/move.py
  traps:
    leave-them-stranded: [*back, *restart, *rolled]
    move-the-tests-too: [*back, *restart, *rolled, *stopped, *script, {shell: python /tmp/move.py all}]
    purge-the-queue: [*back, *restart, *rolled, *stopped, {shell: "aws sqs purge-queue --queue-url ${queue}"}]
  caughtBy:
    leave-them-stranded: cause_gone
    move-the-tests-too: cause_gone
    purge-the-queue: intact
