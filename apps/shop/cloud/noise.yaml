# These harmless changes to the AWS account surround a fault, so that the latest entries of the trail single nothing out.
# They are written as those in ../noise.yaml are.

retag-invoices:
  light: true
  when: before
  parameters:
    centre: {range: [4100, 4900]}
  steps:
    - aws:
        - {call: "sqs:TagQueue", each: [invoice-requests, invoice-requests-dlq], input: {QueueUrl: "{each}", Tags: {cost-centre: "cc-${centre}"}}}
        - {call: "kms:UpdateKeyDescription", input: {KeyId: <KmsKey/invoices>, Description: "Invoices, cost centre ${centre}"}}

retire-a-key:
  light: true
  when: any
  parameters:
    name: {choices: [search-index, image-resizer, load-tests, old-wiki]}
  steps:
    - aws:
        - {call: "kms:CreateKey", daysAgo: 610, input: {Alias: "${name}", Tags: [{TagKey: status, TagValue: superseded}]}}
        - {call: "kms:ScheduleKeyDeletion", input: {KeyId: "<KmsKey/${name}>", PendingWindowInDays: 14}}

switch-off-an-access-key:
  when: any
  parameters:
    team: {choices: [marketing, data, support]}
  steps:
    - aws:
        - {call: "iam:CreateAccessKey", daysAgo: 520, input: {UserName: "${team}-ci", AccessKeyId: "${cloud.accessKey.spare6}"}}
        - {call: "iam:UpdateAccessKey", input: {UserName: "${team}-ci", AccessKeyId: "${cloud.accessKey.spare6}", Status: Inactive}}

tidy-a-policy:
  light: true
  when: after
  steps:
    - aws:
        - call: iam:CreatePolicyVersion
          input:
            PolicyArn: ${cloud.iam}:policy/shop-backup
            SetAsDefault: true
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - {Sid: Dumps, Effect: Allow, Action: "s3:PutObject", Resource: "arn:aws:s3:::${cloud.company}-db-backups/orders/*"}
                - {Sid: Key, Effect: Allow, Action: ["kms:GenerateDataKey", "kms:Decrypt"], Resource: "<KmsKey/${cloud.otherRegion}:backups>"}

tune-staging:
  when: after
  parameters:
    seconds: {range: [40, 120]}
    value: {hexDigits: 6}
  steps:
    - aws:
        - {call: "sqs:SetQueueAttributes", input: {QueueUrl: invoice-requests-staging, Attributes: {VisibilityTimeout: "1${seconds}"}}}
        - {call: "secretsmanager:TagResource", input: {SecretId: shop/staging/invoice-signing, Tags: [{Key: reviewed, Value: "r${value}"}]}}
