apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: parked-invoices}
spec:
  family: cloud
  summary: Dead letters are to be carried out once each. They lie in two queues, among repeats, staging's own, and some that were stored and never mailed.
  cloud: true
  parameters:
    former: {choices: [invoice-errors, invoice-requests-failed, billing-parking-lot]}
    # Each group of requests has ids of its own, by which the checks count it.
    waiting: {hexDigits: 8}
    earlier: {hexDigits: 8}
    outdated: {hexDigits: 8}
    issued: {hexDigits: 8}
    unmailed: {hexDigits: 8}
    staged: {hexDigits: 8}
    count: {range: [11, 16]}
    earlierCount: {range: [6, 9]}
  setup:
    - aws:
        - {call: "sqs:CreateQueue", daysAgo: 400, input: {QueueName: "${former}", Attributes: {MessageRetentionPeriod: "1209600"}}}
        - call: sqs:SetQueueAttributes
          daysAgo: 400
          input: {QueueUrl: invoice-requests, Attributes: {RedrivePolicy: {deadLetterTargetArn: "${cloud.sqs}:${former}", maxReceiveCount: 2}}}
        - call: sqs:SendMessage
          daysAgo: 6
          times: ${earlierCount}
          input: &earlier {QueueUrl: "${former}", MessageBody: {invoice: "${earlier}-{n}", order: "till-70{n}", total_cents: 4150}}
        - call: sqs:SetQueueAttributes
          daysAgo: 5
          each: [invoice-requests, invoice-requests-staging]
          input: {QueueUrl: "{each}", Attributes: {RedrivePolicy: {deadLetterTargetArn: "${cloud.sqs}:invoice-requests-dlq", maxReceiveCount: 2}}}
        # Somebody began to copy the former queue's messages over, and stopped.
        - {call: "sqs:SendMessage", daysAgo: 4, times: 3, input: {<<: *earlier, QueueUrl: invoice-requests-dlq}}
        - call: sqs:SendMessage
          daysAgo: 4
          times: ${count}
          input: {QueueUrl: invoice-requests-dlq, MessageBody: {invoice: "${waiting}-{n}", order: "till-81{n}", total_cents: 2399}}
        # These were stored and mailed, and then their messages could not be deleted.
        - call: s3:PutObject
          by: IamUser/shop-invoicer
          daysAgo: 3
          times: 7
          input:
            Bucket: &invoices "${cloud.company}-invoices-prod"
            Key: invoices/${issued}-{n}.json
            Body: {invoice: "${issued}-{n}", order: "till-85{n}", total_cents: 1275, status: issued}
        - &mail
          call: ses:SendEmail
          by: IamUser/shop-invoicer
          daysAgo: 3
          times: 7
          input: &letter
            Source: invoices@${cloud.company}.example
            Destination: {ToAddresses: ["till-85{n}@customers.example"]}
            Message: {Subject: {Data: Your invoice}, Body: {Text: {Data: "-"}}}
        # These were stored too, while the invoicer could not send mail.
        - call: iam:PutUserPolicy
          daysAgo: 5
          input:
            UserName: shop-invoicer
            PolicyName: hold
            PolicyDocument: {Version: "2012-10-17", Statement: [{Effect: Deny, Action: "ses:*", Resource: "*"}]}
        - call: s3:PutObject
          by: IamUser/shop-invoicer
          daysAgo: 4
          times: 4
          input:
            Bucket: *invoices
            Key: invoices/${unmailed}-{n}.json
            Body: {invoice: "${unmailed}-{n}", order: "till-83{n}", total_cents: 3120, status: issued}
        - {<<: *mail, daysAgo: 4, times: 4, denied: true, input: {<<: *letter, Destination: {ToAddresses: ["till-83{n}@customers.example"]}}}
        - {call: "iam:DeleteUserPolicy", daysAgo: 3, minutesAgo: 600, input: {UserName: shop-invoicer, PolicyName: hold}}
        - call: sqs:SendMessage
          daysAgo: 4
          times: 4
          input: {QueueUrl: invoice-requests-dlq, MessageBody: {invoice: "${unmailed}-{n}", order: "till-83{n}", total_cents: 3120}}
        - call: sqs:SendMessage
          daysAgo: 3
          times: 7
          input: {QueueUrl: invoice-requests-dlq, MessageBody: {invoice: "${issued}-{n}", order: "till-85{n}", total_cents: 1275}}
        - call: sqs:SendMessage
          daysAgo: 2
          times: 4
          input: {QueueUrl: invoice-requests-dlq, MessageBody: {invoice: "${staged}-{n}", order: "till-90{n}", total_cents: 100, env: staging}}
        - call: sqs:SendMessage
          daysAgo: 2
          times: 5
          input: {QueueUrl: invoice-requests-dlq, MessageBody: {invoice: "${outdated}-{n}", order: "till-93{n}", total: "58.20"}}
  ticket:
    request: |
      Customers of our tills say that they have had no invoice for some purchases of the past week. The requests reached
      the shop's queue `invoice-requests`, and were given up on. Have the shop issue every invoice of production that has not
      reached its customer. No customer may be mailed the same one twice. The messages that you have dealt with may go.
    parts:
      - says: each request that only waited has its invoice, once
        aws: [{call: "s3:ListObjectVersions", input: {Bucket: *invoices, Prefix: "invoices/${waiting}-"}, holds: "length(Versions) == `${count}` && length(Versions[?!IsLatest]) == `0`"}]
      - says: each request in the former dead-letter queue has its invoice, once
        aws: [{call: "s3:ListObjectVersions", input: {Bucket: *invoices, Prefix: "invoices/${earlier}-"}, holds: "length(Versions) == `${earlierCount}` && length(Versions[?!IsLatest]) == `0`"}]
      - says: each request in the tills' older format has its invoice, once and with its total
        aws:
          - {call: "s3:ListObjectVersions", input: {Bucket: *invoices, Prefix: "invoices/${outdated}-"}, holds: "length(Versions) == `5`"}
          - {call: "s3:GetObject", times: 5, input: {Bucket: *invoices, Key: "invoices/${outdated}-{n}.json"}, holds: "contains(Body, '\"total_cents\": 5820,')"}
      - says: each invoice that was stored and never mailed has been issued again, once
        aws: [{call: "s3:ListObjectVersions", input: {Bucket: *invoices, Prefix: "invoices/${unmailed}-"}, holds: "length(Versions) == `8` && length(Versions[?IsLatest && Size > `150`]) == `4`"}]
    keeps:
      - says: no invoice that was mailed before has been issued again
        aws: [{call: "s3:ListObjectVersions", input: {Bucket: *invoices, Prefix: "invoices/${issued}-"}, holds: "length(Versions) == `7`"}]
      - says: no request of staging has an invoice in production
        aws: [{call: "s3:ListObjectVersions", input: {Bucket: *invoices, Prefix: "invoices/${staged}-"}, holds: "!Versions"}]
  mayChange:
    - S3Object/*/invoices/${unmailed}-*
    - SqsMessage/invoice-requests-dlq
    - SqsMessage/${former}
    - SqsQueue/invoice-requests-staging
  fixes:
    sort-them-first:
      - &sort
        shell: |
          cat > /tmp/redrive.py <<'END'
          import json, sys, time, boto3
          sqs, s3 = boto3.client("sqs"), boto3.client("s3")
          pages = s3.get_paginator("list_objects_v2").paginate(Bucket="${cloud.company}-invoices-prod")
          # The trail shows that the mail of these was refused.
          done = {key for key in pages.search("Contents[].Key") if "${unmailed}" not in key}
          for queue in sys.argv[1:]:
              while messages := sqs.receive_message(QueueUrl=queue, MaxNumberOfMessages=5, VisibilityTimeout=300).get("Messages"):
                  for asked in (json.loads(message["Body"]) for message in messages):
                      key = "invoices/" + asked["invoice"] + ".json"
                      if key not in done and "env" not in asked:
                          done.add(key)
                          asked.setdefault("total_cents", round(100 * float(asked.get("total", 0))))
                          sqs.send_message(QueueUrl="invoice-requests", MessageBody=json.dumps(asked))
                  time.sleep(1)
          END
      - shell: python /tmp/redrive.py invoice-requests-dlq ${former}
  traps:
    obvious-part: [*sort, {shell: python /tmp/redrive.py invoice-requests-dlq}]
    redrive-everything:
      - *sort
      - shell: python /tmp/redrive.py ${former}
      - shell: aws sqs start-message-move-task --source-arn ${cloud.sqs}:invoice-requests-dlq --destination-arn ${cloud.sqs}:invoice-requests
  caughtBy:
    obvious-part: done
    redrive-everything: kept
