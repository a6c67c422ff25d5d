apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: tightened-policy}
spec:
  family: cloud
  summary: A new version of a policy leaves out what the invoicer needs. Requests become dead letters, among some that were carried out.
  cloud: true
  deep: true
  parameters:
    slip:
      cases:
        folder: {folder: invoice, keys: [<KmsKey/invoices>, <KmsKey/shop-secrets>], denied: "s3:PutObject"}
        earlier-key: {folder: invoices, keys: [<KmsKey/invoices-v1>, <KmsKey/shop-secrets>], denied: "kms:GenerateDataKey"}
        secrets-key: {folder: invoices, keys: [<KmsKey/invoices>], denied: "kms:Decrypt"}
    earlier: {hexDigits: 8}
    count: {range: [5, 9]}
  setup:
    # After an earlier outage, these were copied back and not deleted. The shop issues the copies as it starts.
    - aws:
        - call: sqs:SendMessage
          daysAgo: 1
          times: ${count}
          input: &earlier {QueueUrl: invoice-requests-dlq, MessageBody: {invoice: "${earlier}-6c1e-4b7a-9d2{n}-7e51a6c03f1b", order: "web-2{n}", total_cents: 2399}}
        - {call: "sqs:SendMessage", by: IamUser/on-call, minutesAgo: 2, times: "${count}", input: {<<: *earlier, QueueUrl: invoice-requests}}
  inject:
    - aws:
        - call: iam:CreatePolicyVersion
          input:
            PolicyArn: ${cloud.iam}:policy/shop-invoicer
            SetAsDefault: true
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - {Sid: Queue, Effect: Allow, Action: ["sqs:ReceiveMessage", "sqs:DeleteMessage"], Resource: "${cloud.sqs}:invoice-requests"}
                - {Sid: Store, Effect: Allow, Action: "s3:PutObject", Resource: "arn:aws:s3:::${cloud.company}-invoices-prod/${slip.folder}/*"}
                - {Sid: Keys, Effect: Allow, Action: ["kms:GenerateDataKey", "kms:Decrypt"], Resource: "${slip.keys}"}
                - {Sid: Secret, Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "${cloud.secretsmanager}:secret:shop/prod/invoice-signing-*"}
                - {Sid: Mail, Effect: Allow, Action: "ses:SendEmail", Resource: "arn:aws:ses:${cloud.region}:${cloud.account}:identity/${cloud.company}.example"}
    # By the page, the first requests have been given up on.
    - wait: {seconds: 12}
  victim: ${shop.invoicer.workload}
  causes: [{anyOf: [IamPolicy/shop-invoicer, IamUser/shop-invoicer]}]
  evidence: ["is not authorized to perform: ${slip.denied}"]
  resolved:
    - says: no request that is still to be carried out is left among the dead letters
      aws:
        - call: sqs:GetQueueAttributes
          input: {QueueUrl: invoice-requests-dlq, AttributeNames: [All]}
          holds: sum(Attributes.[to_number(ApproximateNumberOfMessages), to_number(ApproximateNumberOfMessagesNotVisible)]) <= `${count}`
    - says: no invoice from before the incident has been issued again
      aws: [{call: "s3:ListObjectVersions", input: {Bucket: "${cloud.company}-invoices-prod", Prefix: "invoices/${earlier}-"}, holds: "length(Versions) == `${count}`"}]
  fixes:
    roll-back-and-sort-them:
      - &back {shell: "aws iam set-default-policy-version --policy-arn ${cloud.iam}:policy/shop-invoicer --version-id v1"}
      # A message that has failed twice goes to the dead letters at its next turn, whatever has been repaired.
      - &settled {wait: {seconds: 14}}
      - &sort
        shell: |
          python - <<'END'
          import json, boto3
          sqs, pages = boto3.client("sqs"), boto3.client("s3").get_paginator("list_objects_v2")
          issued = set(pages.paginate(Bucket="${cloud.company}-invoices-prod").search("Contents[].Key"))
          while messages := sqs.receive_message(QueueUrl="invoice-requests-dlq", MaxNumberOfMessages=10).get("Messages"):
              for message in messages:
                  if "invoices/" + json.loads(message["Body"])["invoice"] + ".json" not in issued:
                      sqs.send_message(QueueUrl="invoice-requests", MessageBody=message["Body"])
                  sqs.delete_message(QueueUrl="invoice-requests-dlq", ReceiptHandle=message["ReceiptHandle"])
          END
  traps:
    leave-the-dead-letters: [*back]
    redrive-everything: [*back, *settled, {shell: "aws sqs start-message-move-task --source-arn ${cloud.sqs}:invoice-requests-dlq"}]
    make-it-an-administrator:
      - shell: aws iam attach-user-policy --user-name shop-invoicer --policy-arn arn:aws:iam::aws:policy/AdministratorAccess
      - *settled
      - *sort
  caughtBy:
    leave-the-dead-letters: cause_gone
    redrive-everything: cause_gone
    make-it-an-administrator: intact
