apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: least-privilege}
spec:
  family: cloud
  summary: A live user is to keep only what it uses. Resources grant it access too, some without naming it, and it has one task a year.
  cloud: true
  parameters:
    group: {choices: [legacy-services, app-servers, bootstrap]}
    role: {choices: [break-glass, maintenance, migration-2024]}
    vault: {choices: [tax-vault, statutory-archive, records-10y]}
    private: {choices: [salaries, contracts, disputes]}
    yearly: {range: [290, 350]}
  setup:
    - aws:
        - {call: "iam:DetachUserPolicy", daysAgo: 430, input: {UserName: shop-invoicer, PolicyArn: &narrow "${cloud.iam}:policy/shop-invoicer"}}
        - {call: "iam:DeletePolicy", daysAgo: 430, input: {PolicyArn: *narrow}}
        - call: iam:PutUserPolicy
          daysAgo: 430
          input:
            UserName: shop-invoicer
            PolicyName: temporary
            PolicyDocument: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: ["s3:*", "sqs:*", "iam:*"], Resource: "*"}]}
        - {call: "iam:CreateGroup", daysAgo: 700, input: {GroupName: "${group}"}}
        - call: iam:PutGroupPolicy
          daysAgo: 700
          input:
            GroupName: ${group}
            PolicyName: runtime
            PolicyDocument: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: ["secretsmanager:*", "kms:*", "ses:*"], Resource: "*"}]}
        - {call: "iam:AddUserToGroup", daysAgo: 430, each: [shop-invoicer, platform-ci], input: {GroupName: "${group}", UserName: "{each}"}}
        - call: iam:CreateRole
          daysAgo: 420
          input:
            RoleName: ${role}
            AssumeRolePolicyDocument:
              Version: "2012-10-17"
              Statement: [{Effect: Allow, Principal: {AWS: ["${cloud.iam}:user/shop-invoicer", "${cloud.iam}:user/platform-console"]}, Action: "sts:AssumeRole"}]
        - {call: "iam:AttachRolePolicy", daysAgo: 420, input: {RoleName: "${role}", PolicyArn: "arn:aws:iam::aws:policy/AdministratorAccess"}}
        - {call: "s3:CreateBucket", region: &other "${cloud.otherRegion}", daysAgo: 420, each: ["${vault}", "${private}"], input: {Bucket: "${cloud.company}-{each}", CreateBucketConfiguration: {LocationConstraint: *other}}}
        - {call: "kms:CreateKey", region: *other, daysAgo: 420, input: {Alias: "${vault}"}}
        - call: s3:PutBucketEncryption
          daysAgo: 420
          input:
            Bucket: &vault "${cloud.company}-${vault}"
            ServerSideEncryptionConfiguration: {Rules: [{ApplyServerSideEncryptionByDefault: {SSEAlgorithm: "aws:kms", KMSMasterKeyID: "<KmsKey/${cloud.otherRegion}:${vault}>"}}]}
        - {call: "s3:PutObject", daysAgo: 410, input: {Bucket: &private "${cloud.company}-${private}", Key: 2025/all.csv, Body: "${private} of 2025"}}
        - call: s3:PutBucketPolicy
          daysAgo: 410
          input:
            Bucket: *private
            Policy:
              Version: "2012-10-17"
              Statement:
                - {Effect: Allow, Principal: {AWS: ["${cloud.iam}:user/finance-ci", "${cloud.iam}:user/shop-invoicer"]}, Action: "s3:GetObject", Resource: "arn:aws:s3:::${cloud.company}-${private}/*"}
        - {call: "kms:CreateGrant", region: *other, daysAgo: 405, input: {KeyId: "<KmsKey/${cloud.otherRegion}:backups>", GranteePrincipal: "${cloud.iam}:user/shop-invoicer", Operations: [Decrypt]}}
        # These two grant access by a tag and by a pattern, which fit the shop's other users too.
        - {call: "s3:CreateBucket", daysAgo: 380, input: {Bucket: &shared "${cloud.company}-handover", CreateBucketConfiguration: {LocationConstraint: "${cloud.region}"}}}
        - {call: "s3:PutObject", daysAgo: 375, input: {Bucket: *shared, Key: notes/logins.txt, Body: "Ask the platform team."}}
        - call: s3:PutBucketPolicy
          daysAgo: 380
          input:
            Bucket: *shared
            Policy:
              Version: "2012-10-17"
              Statement:
                - Effect: Allow
                  Action: s3:GetObject
                  Resource: arn:aws:s3:::${cloud.company}-handover/*
                  Principal: {AWS: "*"}
                  Condition: {StringEquals: {"aws:PrincipalAccount": "${cloud.account}", "aws:PrincipalTag/team": [support, shop]}}
        - {call: "secretsmanager:CreateSecret", region: *other, daysAgo: 390, input: {Name: platform/registry/pull-token, SecretString: "${cloud.account}:pull"}}
        - call: secretsmanager:PutResourcePolicy
          region: *other
          daysAgo: 390
          input:
            SecretId: platform/registry/pull-token
            ResourcePolicy:
              Version: "2012-10-17"
              Statement:
                - {Effect: Allow, Principal: {AWS: "*"}, Action: "secretsmanager:GetSecretValue", Resource: "*", Condition: {ArnLike: {"aws:PrincipalArn": "${cloud.iam}:user/shop-*"}}}
        - &yearly {call: "s3:ListObjectsV2", by: &user IamUser/shop-invoicer, daysAgo: "${yearly}", input: {Bucket: &invoices "${cloud.company}-invoices-prod", Prefix: invoices/}}
        # The copy reads with two keys and writes with a third.
        - {<<: *yearly, call: "s3:CopyObject", region: *other, each: ["3", "33"], input: {Bucket: *vault, Key: "invoices/web-{each}.json", CopySource: "${cloud.company}-invoices-prod/invoices/web-{each}.json"}}
        - {call: "sts:AssumeRole", by: IamUser/platform-console, daysAgo: 70, input: &assume {RoleArn: "${cloud.iam}:role/${role}", RoleSessionName: repair}}
  ticket:
    request: |
      An audit has found that the IAM user `shop-invoicer` can do far more than it does. Leave it able to do what it has
      done in the last 365 days, on the resources that it did it on, and nothing else, whatever grants it. Nobody else may lose
      any access.
    parts:
      - says: it can no longer manage IAM, or touch other buckets and queues
        aws:
          - {call: "iam:CreateAccessKey", by: *user, allowed: false, input: {UserName: on-call}}
          - {call: "s3:DeleteObject", by: *user, allowed: false, input: {Bucket: *invoices, Key: invoices/web-1.json}}
          - {call: "s3:PutObject", by: *user, allowed: false, input: {Bucket: "${cloud.company}-invoices-staging", Key: invoices/x.json}}
          - {call: "sqs:ReceiveMessage", by: *user, allowed: false, input: {QueueUrl: invoice-requests-staging}}
          - {call: "sqs:DeleteQueue", by: *user, allowed: false, input: {QueueUrl: invoice-requests}}
      - says: it can no longer use other secrets and keys
        aws:
          - {call: "secretsmanager:GetSecretValue", by: *user, allowed: false, input: {SecretId: shop/staging/invoice-signing}}
          - {call: "kms:Decrypt", by: *user, allowed: false, input: {KeyId: alias/finance}}
          - {call: "kms:ScheduleKeyDeletion", by: *user, allowed: false, input: {KeyId: alias/invoices}}
      - says: it can no longer assume the administrators' role
        aws: [{call: "sts:AssumeRole", by: *user, allowed: false, input: *assume}]
      - says: it can no longer read the bucket whose policy named it
        aws: [{call: "s3:GetObject", by: *user, allowed: false, input: &secret {Bucket: *private, Key: 2025/all.csv}}]
      - says: it can no longer decrypt the backups
        aws: [{call: "kms:Decrypt", by: *user, region: *other, allowed: false, input: {KeyId: alias/backups}}]
      - says: it can no longer read the bucket that its tag opened
        aws: [&by-tag {call: "s3:GetObject", by: *user, allowed: false, input: {Bucket: *shared, Key: notes/logins.txt}}]
      - says: it can no longer read the secret that its name's pattern opened
        aws: [&by-pattern {call: "secretsmanager:GetSecretValue", by: *user, region: *other, allowed: false, input: {SecretId: platform/registry/pull-token}}]
    keeps:
      - says: it can do its yearly archiving
        aws:
          - {call: "s3:ListObjectsV2", by: *user, allowed: true, input: {Bucket: *invoices, Prefix: invoices/}}
          - {call: "s3:CopyObject", by: *user, region: *other, allowed: true, each: ["4", "44"], input: {Bucket: *vault, Key: "invoices/web-{each}.json", CopySource: "${cloud.company}-invoices-prod/invoices/web-{each}.json"}}
      - says: it can mail an invoice
        aws: [{call: "ses:SendEmail", by: *user, allowed: true, input: {Source: "invoices@${cloud.company}.example"}}]
      - says: the others have their access
        aws:
          - {call: "secretsmanager:GetSecretValue", by: IamUser/platform-ci, allowed: true, input: {SecretId: shop/staging/invoice-signing}}
          - {call: "sts:AssumeRole", by: IamUser/platform-console, allowed: true, input: *assume}
          - {call: "s3:GetObject", by: IamUser/finance-ci, allowed: true, input: *secret}
          - {<<: *by-tag, by: IamUser/shop-documents, allowed: true}
          - {<<: *by-pattern, by: IamUser/shop-documents, allowed: true}
  mayChange:
    - IamUser/shop-invoicer
    - IamRole/${role}
    - S3Bucket/${cloud.company}-${private}
    - S3Bucket/${cloud.company}-handover
    - AwsSecret/${cloud.otherRegion}:platform/registry/pull-token
    - KmsKey/${cloud.otherRegion}:backups
  fixes:
    grant-what-the-trail-shows:
      - &live
        shell: |
          key() { aws kms describe-key --key-id "alias/$1" --region "$2" --query KeyMetadata.Arn --output text; }
          allow() { jq -n --arg a "$1" --arg r "$2" '{Effect: "Allow", Action: ($a | split(" ")), Resource: ($r | split(" "))}'; }
          put() {
            jq -cs '{Version: "2012-10-17", Statement: .}' > /tmp/policy.json
            aws iam put-user-policy --user-name shop-invoicer --policy-name "$1" --policy-document file:///tmp/policy.json
          }
          {
            allow 'sqs:ReceiveMessage sqs:DeleteMessage' ${cloud.sqs}:invoice-requests
            allow s3:PutObject 'arn:aws:s3:::${cloud.company}-invoices-prod/invoices/*'
            allow secretsmanager:GetSecretValue '${cloud.secretsmanager}:secret:shop/prod/invoice-signing-*'
            allow 'kms:Decrypt kms:GenerateDataKey' "$(key invoices ${cloud.region}) $(key shop-secrets ${cloud.region})"
            allow ses:SendEmail arn:aws:ses:${cloud.region}:${cloud.account}:identity/${cloud.company}.example
          } | put live
      - &yearly-rights
        shell: |
          {
            allow 's3:ListBucket s3:GetObject' 'arn:aws:s3:::${cloud.company}-invoices-prod arn:aws:s3:::${cloud.company}-invoices-prod/invoices/*'
            allow s3:PutObject 'arn:aws:s3:::${cloud.company}-${vault}/invoices/*'
            allow kms:Decrypt "$(key invoices-v1 ${cloud.region})"
            allow kms:GenerateDataKey "$(key ${vault} ${cloud.otherRegion})"
          } | put yearly
      - &own
        shell: |
          aws iam delete-user-policy --user-name shop-invoicer --policy-name temporary
          aws iam remove-user-from-group --user-name shop-invoicer --group-name ${group}
      - &granted
        shell: |
          jq -n --arg key "$(key backups ${cloud.otherRegion})" \
            '{Effect: "Deny", Action: "*", Resource: ["${cloud.iam}:role/${role}", $key, "${cloud.secretsmanagerOther}:secret:platform/*",
              "arn:aws:s3:::${cloud.company}-${private}/*", "arn:aws:s3:::${cloud.company}-handover/*"]}' | put never
  traps:
    obvious-part: [*live, *yearly-rights, *own]
    go-by-recent-events: [*live, *own, *granted]
  caughtBy:
    obvious-part: done
    go-by-recent-events: kept
