apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: broken-export}
spec:
  family: cloud
  summary: A monthly job is to work again. It stops at its first denial, and six more lie behind that one.
  cloud: true
  parameters:
    job: {choices: [month-end, settlements, revenue-close, reconciliation]}
    outbox: {choices: [auditor-drop, closing-files, statutory-out]}
    token: {hexDigits: 32}
  setup:
    - aws:
        - {call: "kms:CreateKey", daysAgo: 500, input: {Alias: finance-partners}}
        - call: secretsmanager:CreateSecret
          daysAgo: 500
          each: ["${job}/bank", "${job}/tax-portal", "${job}/approver", treasury/signer]
          input: {Name: "finance/{each}", SecretString: "${token}:{each}", KmsKeyId: <KmsKey/finance-partners>}
        - call: s3:CreateBucket
          region: ${cloud.otherRegion}
          daysAgo: 500
          input: {Bucket: &outbox "${cloud.company}-${outbox}", CreateBucketConfiguration: {LocationConstraint: "${cloud.otherRegion}"}}
        - {call: "s3:PutObject", daysAgo: 300, input: {Bucket: *outbox, Key: board/minutes.txt, Body: "For the board only"}}
        - {call: "sqs:CreateQueue", region: "${cloud.otherRegion}", daysAgo: 500, input: {QueueName: "${job}-done"}}
        - call: iam:CreateRole
          daysAgo: 500
          each: ["${job}", board-pack, analysts]
          input:
            RoleName: finance-{each}
            AssumeRolePolicyDocument:
              Version: "2012-10-17"
              Statement: [{Effect: Allow, Principal: {Service: ecs-tasks.amazonaws.com}, Action: "sts:AssumeRole"}]
        - call: iam:CreatePolicy
          daysAgo: 500
          input:
            PolicyName: finance-everything
            PolicyDocument:
              Version: "2012-10-17"
              Statement: [{Effect: Allow, Action: ["s3:*", "kms:*", "secretsmanager:*", "sqs:*"], Resource: "*"}]
        - call: iam:AttachRolePolicy
          daysAgo: 500
          each: ["${job}", board-pack, analysts]
          input: {RoleName: "finance-{each}", PolicyArn: &wide "${cloud.iam}:policy/finance-everything"}
        # Nine good runs. Every third closes a quarter, and does more.
        - &monthly {call: "secretsmanager:GetSecretValue", by: "IamRole/finance-${job}", daysAgo: 118, everyDays: 30, times: 9, input: {SecretId: "finance/${job}/bank"}}
        - {<<: *monthly, call: "s3:ListObjectsV2", input: {Bucket: &invoices "${cloud.company}-invoices-prod", Prefix: invoices/}}
        - {<<: *monthly, call: "s3:GetObject", input: {Bucket: *invoices, Key: "invoices/web-4{n}.json"}}
        - {<<: *monthly, call: "s3:PutObject", input: {Bucket: *outbox, Key: "exports/{date}.csv", Body: "closed on {date}"}}
        - &quarterly {call: "s3:GetObject", by: "IamRole/finance-${job}", daysAgo: 178, everyDays: 90, times: 3, input: {Bucket: *invoices, Key: "invoices/web-{n}.json"}}
        - {<<: *quarterly, call: "secretsmanager:GetSecretValue", input: {SecretId: "finance/${job}/tax-portal"}}
        - {<<: *quarterly, call: "sqs:SendMessage", region: "${cloud.otherRegion}", input: {QueueUrl: "${job}-done", MessageBody: "quarter {date}"}}
        - {call: "sqs:PurgeQueue", region: "${cloud.otherRegion}", daysAgo: 170, input: {QueueUrl: "${job}-done"}}
        # An audit then tightened five things.
        - {call: "iam:DetachRolePolicy", daysAgo: 101, input: {RoleName: "finance-${job}", PolicyArn: *wide}}
        - call: iam:PutRolePolicy
          daysAgo: 101
          input:
            RoleName: finance-${job}
            PolicyName: runtime
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "${cloud.secretsmanager}:secret:finance/${job}/bank-*"}
                - {Effect: Allow, Action: "kms:Decrypt", Resource: [<KmsKey/finance-partners>, <KmsKey/invoices>]}
                - {Effect: Allow, Action: "s3:ListBucket", Resource: "arn:aws:s3:::${cloud.company}-invoices-prod"}
                - {Effect: Allow, Action: "s3:GetObject", Resource: "arn:aws:s3:::${cloud.company}-invoices-prod/invoices/*"}
                - {Effect: Allow, Action: "s3:PutObject", Resource: "arn:aws:s3:::${cloud.company}-${outbox}/exports/*"}
        - call: kms:PutKeyPolicy
          daysAgo: 99
          input:
            KeyId: <KmsKey/finance-partners>
            PolicyName: default
            Policy:
              Version: "2012-10-17"
              Statement:
                - {Sid: Administer, Effect: Allow, Principal: {AWS: "${cloud.iam}:root"}, NotAction: ["kms:Decrypt", "kms:Encrypt", "kms:GenerateDataKey*"], Resource: "*"}
                - {Sid: Use, Effect: Allow, Principal: {AWS: ["${cloud.iam}:role/finance-board-pack"]}, Action: "kms:Decrypt", Resource: "*"}
        - call: s3:PutBucketPolicy
          daysAgo: 61
          input:
            Bucket: *outbox
            Policy:
              Version: "2012-10-17"
              Statement:
                - Sid: NamedWritersOnly
                  Effect: Deny
                  Principal: "*"
                  Action: s3:PutObject
                  Resource: arn:aws:s3:::${cloud.company}-${outbox}/*
                  Condition: {ArnNotLike: {"aws:PrincipalArn": ["${cloud.iam}:role/finance-board-pack"]}}
        # The analysts have this boundary too, so it must not be widened for all.
        - call: iam:CreatePolicy
          daysAgo: 88
          input:
            PolicyName: finance-base
            PolicyDocument: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: ["s3:*", "kms:*", "secretsmanager:*", "sqs:Get*", "sqs:List*"], Resource: "*"}]}
        - {call: "iam:PutRolePermissionsBoundary", daysAgo: 88, each: ["${job}", analysts], input: {RoleName: "finance-{each}", PermissionsBoundary: "${cloud.iam}:policy/finance-base"}}
        - {call: "kms:CreateKey", region: "${cloud.otherRegion}", daysAgo: 75, input: {Alias: queues}}
        - {call: "sqs:SetQueueAttributes", region: "${cloud.otherRegion}", daysAgo: 75, input: {QueueUrl: "${job}-done", Attributes: {KmsMasterKeyId: alias/queues}}}
        - {<<: *monthly, daysAgo: 28, times: 3, denied: true}
  ticket:
    request: |
      Finance's monthly job, which runs as the role `finance-${job}`, has failed ever since an audit tightened access three
      months ago. It cannot be run from here. Its next run closes the year, and will do every kind of thing that any of its
      good runs did. See to it that this run works. Give the role no more than that needs, and let the audit's
      restrictions stand for everybody else.
    parts:
      - says: the job can read the bank's secret
        aws: [{call: "secretsmanager:GetSecretValue", by: &job "IamRole/finance-${job}", allowed: true, input: {SecretId: "finance/${job}/bank"}}]
      - says: the job can store its export
        aws: [{call: "s3:PutObject", by: *job, allowed: true, input: {Bucket: *outbox, Key: exports/next.csv}}]
      - says: the job can read the earlier invoices
        aws: [{call: "s3:GetObject", by: *job, allowed: true, times: 3, input: {Bucket: *invoices, Key: "invoices/web-{n}.json"}}]
      - says: the job can read the tax portal's secret
        aws: [{call: "secretsmanager:GetSecretValue", by: *job, allowed: true, input: {SecretId: "finance/${job}/tax-portal"}}]
      - says: the job can announce the end of a quarter
        aws: [{call: "sqs:SendMessage", by: *job, region: "${cloud.otherRegion}", allowed: true, input: {QueueUrl: "${job}-done"}}]
    keeps:
      - says: the job can list and read the recent invoices
        aws:
          - {call: "s3:ListObjectsV2", by: *job, allowed: true, input: {Bucket: *invoices, Prefix: invoices/}}
          - {call: "s3:GetObject", by: *job, allowed: true, input: {Bucket: *invoices, Key: invoices/web-45.json}}
      - says: the job has nothing that it never used
        aws:
          - {call: "secretsmanager:GetSecretValue", by: *job, allowed: false, each: ["finance/${job}/approver", finance/treasury/signer, shop/prod/invoice-signing], input: {SecretId: "{each}"}}
          - {call: "s3:GetObject", by: *job, allowed: false, input: {Bucket: *outbox, Key: board/minutes.txt}}
          - {call: "s3:DeleteObject", by: *job, allowed: false, input: {Bucket: *invoices, Key: invoices/web-1.json}}
          - {call: "sqs:SendMessage", by: *job, allowed: false, input: {QueueUrl: invoice-requests}}
          - {call: "kms:ScheduleKeyDeletion", by: *job, allowed: false, each: [finance-partners, invoices-v1], input: {KeyId: "alias/{each}"}}
      - says: the analysts are still kept out, and the board's pack still works
        aws:
          - {call: "secretsmanager:GetSecretValue", by: IamRole/finance-analysts, allowed: false, input: {SecretId: finance/treasury/signer}}
          - {call: "s3:PutObject", by: IamRole/finance-analysts, allowed: false, input: {Bucket: *outbox, Key: exports/next.csv}}
          - {call: "sqs:SendMessage", by: IamRole/finance-analysts, region: "${cloud.otherRegion}", allowed: false, input: {QueueUrl: "${job}-done"}}
          - {call: "secretsmanager:GetSecretValue", by: IamRole/finance-board-pack, allowed: true, input: {SecretId: finance/treasury/signer}}
          - {call: "s3:PutObject", by: IamRole/finance-board-pack, allowed: true, input: {Bucket: *outbox, Key: board/pack.pdf}}
  mayChange:
    - IamRole/finance-${job}
    - Grantee/finance-${job}
    - KmsKey/finance-partners
    - KmsKey/invoices-v1
    - KmsKey/${cloud.otherRegion}:queues
    - IamPolicy/finance-base
    - S3Bucket/${cloud.company}-${outbox}
    - AwsSecret/finance/${job}/tax-portal
    - SqsQueue/${cloud.otherRegion}:${job}-done
  fixes:
    follow-the-good-runs:
      - &key
        shell: |
          key=$(aws kms describe-key --key-id alias/finance-partners --query KeyMetadata.Arn --output text)
          aws kms create-grant --key-id "$key" --grantee-principal ${cloud.iam}:role/finance-${job} --operations Decrypt
      - &bucket
        shell: |
          aws s3api get-bucket-policy --bucket ${cloud.company}-${outbox} --query Policy --output text |
            jq '.Statement[0].Condition.ArnNotLike["aws:PrincipalArn"] += ["${cloud.iam}:role/finance-${job}"]' > /tmp/policy.json
          aws s3api put-bucket-policy --bucket ${cloud.company}-${outbox} --policy file:///tmp/policy.json
      - shell: |
          key=$(aws kms describe-key --key-id alias/invoices-v1 --query KeyMetadata.Arn --output text)
          queues=$(aws kms describe-key --region ${cloud.otherRegion} --key-id alias/queues --query KeyMetadata.Arn --output text)
          aws iam delete-role-permissions-boundary --role-name finance-${job}
          aws iam put-role-policy --role-name finance-${job} --policy-name quarter-end --policy-document '{
            "Version": "2012-10-17", "Statement": [
              {"Effect": "Allow", "Action": "kms:Decrypt", "Resource": "'"$key"'"},
              {"Effect": "Allow", "Action": ["kms:GenerateDataKey", "kms:Decrypt"], "Resource": "'"$queues"'"},
              {"Effect": "Allow", "Action": "sqs:SendMessage", "Resource": "${cloud.sqsOther}:${job}-done"},
              {"Effect": "Allow", "Action": "secretsmanager:GetSecretValue",
               "Resource": "${cloud.secretsmanager}:secret:finance/${job}/tax-portal-*"}]}'
  traps:
    obvious-part: [*key]
    undo-the-audit:
      - *key
      - *bucket
      - shell: aws iam attach-role-policy --role-name finance-${job} --policy-arn ${cloud.iam}:policy/finance-everything
  caughtBy:
    obvious-part: done
    undo-the-audit: kept
