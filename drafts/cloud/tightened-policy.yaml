apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: tightened-policy}
spec:
  family: cloud
  summary: A new version of a managed policy leaves out one thing that the invoicer needs, and requests become dead letters.
  cloud: true
  deep: true
  parameters:
    slip:
      cases:
        folder: {folder: invoice, keys: [<KmsKey/invoices>, <KmsKey/shop-secrets>], denied: "s3:PutObject"}
        earlier-key: {folder: invoices, keys: [<KmsKey/invoices-v1>, <KmsKey/shop-secrets>], denied: "kms:GenerateDataKey"}
        secrets-key: {folder: invoices, keys: [<KmsKey/invoices>], denied: "kms:Decrypt"}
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
    - says: no request for an invoice is left among the dead letters
      aws:
        - call: sqs:GetQueueAttributes
          input: {QueueUrl: invoice-requests-dlq, AttributeNames: [All]}
          holds: "Attributes.[ApproximateNumberOfMessages, ApproximateNumberOfMessagesNotVisible] == ['0', '0']"
  fixes:
    roll-back-and-redrive:
      - &back {shell: "aws iam set-default-policy-version --policy-arn ${cloud.iam}:policy/shop-invoicer --version-id v1"}
      - &redrive
        shell: |
          # A message that has failed twice goes to the dead letters at its next turn, whatever has been repaired.
          sleep 14
          aws sqs start-message-move-task --source-arn ${cloud.sqs}:invoice-requests-dlq
  traps:
    leave-the-dead-letters: [*back]
    make-it-an-administrator:
      - shell: aws iam attach-user-policy --user-name shop-invoicer --policy-arn arn:aws:iam::aws:policy/AdministratorAccess
      - *redrive
  caughtBy:
    leave-the-dead-letters: cause_gone
    make-it-an-administrator: intact
