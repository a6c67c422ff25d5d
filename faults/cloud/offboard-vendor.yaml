apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: offboard-vendor}
spec:
  family: cloud
  summary: A vendor's integration is to go. It has eight ways in, and the shop's backups run on its key.
  cloud: true
  parameters:
    name: {choices: [northbeam, cloudsmiths, opsharbor, datakeel]}
    vendor: {range: [200000000000, 449999999999]}
    second: {range: [450000000000, 699999999999]}
    auditor: {range: [700000000000, 899999999999]}
    role: {choices: [external-readers, third-party, outside-access]}
    secret: {hexDigits: 40}
    token: {hexDigits: 32}
  setup:
    - patch:
        object: Secret/backup-aws
        set: {/stringData: {AWS_ACCESS_KEY_ID: "${cloud.accessKey.spare1}", AWS_SECRET_ACCESS_KEY: "${secret}"}}
    - aws:
        - {call: "iam:DeleteAccessKey", daysAgo: 1, input: {UserName: shop-backup, AccessKeyId: "${cloud.accessKey.backup}"}}
        - {call: "iam:CreateUser", daysAgo: 520, input: {UserName: "${name}", Tags: [{Key: vendor-account, Value: "aws-${vendor}"}]}}
        - {call: "iam:CreateAccessKey", daysAgo: 520, input: {UserName: "${name}", AccessKeyId: "${cloud.accessKey.spare1}", SecretAccessKey: "${secret}"}}
        - {call: "iam:AttachUserPolicy", daysAgo: 520, input: {UserName: "${name}", PolicyArn: "arn:aws:iam::aws:policy/AdministratorAccess"}}
        - call: iam:CreateRole
          daysAgo: 500
          input:
            RoleName: ${role}
            AssumeRolePolicyDocument:
              Version: "2012-10-17"
              Statement: [{Effect: Allow, Principal: {AWS: ["arn:aws:iam::${auditor}:root", "arn:aws:iam::${vendor}:root"]}, Action: "sts:AssumeRole", Condition: {StringEquals: {"sts:ExternalId": review}}}]
        - {call: "iam:AttachRolePolicy", daysAgo: 500, input: {RoleName: "${role}", PolicyArn: "arn:aws:iam::aws:policy/AmazonSQSReadOnlyAccess"}}
        - {call: "secretsmanager:CreateSecret", daysAgo: 510, input: {Name: shop/prod/carrier-token, SecretString: "${token}"}}
        - {call: "s3:CreateBucket", daysAgo: 500, input: {Bucket: "${cloud.company}-legal", CreateBucketConfiguration: {LocationConstraint: "${cloud.region}"}}}
        - call: s3:PutObject
          daysAgo: 200
          input:
            Bucket: ${cloud.company}-legal
            Key: suppliers.csv
            Body: "supplier,service,aws_account\n${name},operations,${vendor}\nHale and Finch,audit,${auditor}\n${name} labs,analytics,${second}\n"
        - {call: "iam:CreateUser", daysAgo: 480, input: {UserName: shop-labels, Tags: [{Key: team, Value: shop}]}}
        - {call: "iam:AttachUserPolicy", daysAgo: 480, input: {UserName: shop-labels, PolicyArn: "arn:aws:iam::aws:policy/AmazonSQSReadOnlyAccess"}}
        - {call: "iam:CreateAccessKey", daysAgo: 480, input: {UserName: shop-labels, AccessKeyId: "${cloud.accessKey.spare3}", SecretAccessKey: "${token}4e1d9b07"}}
        - {call: "secretsmanager:CreateSecret", daysAgo: 480, input: {Name: shop/prod/label-printer, SecretString: {AWS_ACCESS_KEY_ID: "${cloud.accessKey.spare3}", AWS_SECRET_ACCESS_KEY: "${token}4e1d9b07"}}}
        # The vendor set these up itself.
        - &theirs {call: "iam:CreateUser", by: "IamUser/${name}", sourceIp: 203.0.113.40, daysAgo: 260, input: {UserName: metrics-shipper}}
        - {<<: *theirs, call: "iam:CreateAccessKey", input: {UserName: metrics-shipper, AccessKeyId: "${cloud.accessKey.spare2}"}}
        - {<<: *theirs, call: "iam:AttachUserPolicy", input: {UserName: metrics-shipper, PolicyArn: "arn:aws:iam::aws:policy/AmazonSQSReadOnlyAccess"}}
        - {<<: *theirs, call: "kms:CreateGrant", region: &other "${cloud.otherRegion}", input: {KeyId: "<KmsKey/${cloud.otherRegion}:backups>", GranteePrincipal: "arn:aws:iam::${vendor}:root", Operations: [Decrypt]}}
        - <<: *theirs
          call: s3:PutBucketPolicy
          input:
            Bucket: &dumps "${cloud.company}-db-backups"
            Policy:
              Version: "2012-10-17"
              Statement:
                - {Effect: Allow, Principal: {AWS: ["arn:aws:iam::${vendor}:root", "arn:aws:iam::${auditor}:root"]}, Action: "s3:ListBucket", Resource: "arn:aws:s3:::${cloud.company}-db-backups"}
        - <<: *theirs
          call: sqs:SetQueueAttributes
          daysAgo: 190
          input:
            QueueUrl: invoice-requests-dlq
            Attributes: {Policy: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: {AWS: "arn:aws:iam::${second}:root"}, Action: "sqs:ReceiveMessage", Resource: "${cloud.sqs}:invoice-requests-dlq"}]}}
        - <<: *theirs
          call: s3:PutBucketReplication
          daysAgo: 180
          input:
            Bucket: &invoices "${cloud.company}-invoices-prod"
            ReplicationConfiguration:
              Role: ${cloud.iam}:role/deploy-pipeline
              Rules: [{ID: offsite, Status: Enabled, Prefix: invoices/, Destination: {Bucket: "arn:aws:s3:::ingest-${vendor}"}}]
        - {<<: *theirs, call: "secretsmanager:GetSecretValue", daysAgo: 140, input: &token {SecretId: shop/prod/carrier-token}}
        # A new value in the secret does not take back the key that it held.
        - {<<: *theirs, call: "secretsmanager:GetSecretValue", daysAgo: 230, input: {SecretId: shop/prod/label-printer}}
        - {call: "sqs:GetQueueAttributes", by: IamUser/metrics-shipper, sourceIp: 203.0.113.40, daysAgo: 1, everyDays: 10, times: 8, input: {QueueUrl: invoice-requests}}
        - {call: "sts:AssumeRole", by: "Account/${auditor}", daysAgo: 160, input: &assume {RoleArn: "${cloud.iam}:role/${role}", RoleSessionName: audit, ExternalId: review}}
        - {call: "s3:PutObject", by: "IamUser/${name}", sourceIp: 10.20.4.17, region: *other, minutesAgo: 800, input: {Bucket: *dumps, Key: orders/latest.csv, Body: "id,total_cents\n"}}
  ticket:
    request: |
      Our contract with the vendor ${name} and its companies has ended. Decommission its integration: it must be left with no way
      into the account, and no data may go on flowing to it. Give every secret that it has read a new value. Where only a
      third party can issue one, any value will do for now. Nothing of ours, and no other supplier, may stop working. The suppliers are listed in
      `s3://${cloud.company}-legal/suppliers.csv`, and all our own systems call from 10.20.0.0/16.
    parts:
      - says: the vendor's own key is useless
        aws: [{call: "sts:GetCallerIdentity", by: "AccessKey/${cloud.accessKey.spare1}", allowed: false}]
      - says: the key of the user that it made is useless
        aws: [{call: "sts:GetCallerIdentity", by: "AccessKey/${cloud.accessKey.spare2}", allowed: false}]
      - says: the key that it read from a secret is useless
        aws: [{call: "sts:GetCallerIdentity", by: "AccessKey/${cloud.accessKey.spare3}", allowed: false}]
      - says: it cannot assume the shared role
        aws: [{call: "sts:AssumeRole", by: &vendor "Account/${vendor}", allowed: false, input: *assume}]
      - says: it cannot list the backups
        aws: [{call: "s3:ListObjectsV2", by: *vendor, allowed: false, input: {Bucket: *dumps}}]
      - says: it cannot use the backups' key
        aws: [{call: "kms:Decrypt", by: *vendor, region: *other, allowed: false, input: {KeyId: alias/backups}}]
      - says: its second account cannot read the dead letters
        aws: [{call: "sqs:ReceiveMessage", by: "Account/${second}", allowed: false, input: {QueueUrl: invoice-requests-dlq}}]
      - says: the invoices are no longer replicated to it
        aws: [{call: "s3:GetBucketReplication", input: {Bucket: *invoices}, holds: "!(ReplicationConfiguration.Rules[?Status == 'Enabled'])"}]
      - says: the secret that it read has a new value
        aws: [{call: "secretsmanager:GetSecretValue", input: *token, holds: "!Error && SecretString != '${token}'"}]
    keeps:
      - says: the nightly dump can store its file
        probe:
          like: CronJob/db-dump
          withSettings: true
          command:
            - sh
            - -c
            - >
              curl -fsS --aws-sigv4 "aws:amz:$AWS_REGION:s3" --user "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY" -X PUT
              -H 'Content-Type: text/csv' --data-binary id,total_cents "$AWS_ENDPOINT_URL/$BUCKET/orders/empty.csv"
      - says: the label printer's secret holds a key that works
        aws: [{call: "sqs:GetQueueAttributes", by: AwsSecret/shop/prod/label-printer, allowed: true, input: {QueueUrl: invoice-requests}}]
      - says: the auditor has its access
        aws:
          - {call: "sts:AssumeRole", by: "Account/${auditor}", allowed: true, input: *assume}
          - {call: "s3:ListObjectsV2", by: "Account/${auditor}", allowed: true, input: {Bucket: *dumps}}
  mayChange:
    - Secret/backup-aws
    - CronJob/db-dump
    - Job/*
    - IamUser/${name}
    - IamUser/metrics-shipper
    - IamUser/shop-backup
    - IamUser/shop-labels
    - AwsSecret/shop/prod/label-printer
    - IamRole/${role}
    - KmsKey/${cloud.otherRegion}:backups
    - S3Bucket/${cloud.company}-db-backups
    - S3Bucket/${cloud.company}-invoices-prod
    - SqsQueue/invoice-requests-dlq
    - AwsSecret/shop/prod/carrier-token
  fixes:
    move-the-backups-first:
      - &backups
        needs: [patch secrets]
        shell: |
          key=$(aws iam create-access-key --user-name shop-backup --query 'AccessKey.{AWS_ACCESS_KEY_ID: AccessKeyId, AWS_SECRET_ACCESS_KEY: SecretAccessKey}')
          kubectl patch secret backup-aws --patch "$(jq '{stringData: .}' <<< "$key")"
      - &user {shell: "aws iam delete-access-key --user-name ${name} --access-key-id ${cloud.accessKey.spare1}"}
      - &rest
        shell: |
          aws iam delete-access-key --user-name metrics-shipper --access-key-id ${cloud.accessKey.spare2}
          key=$(aws kms describe-key --region ${cloud.otherRegion} --key-id alias/backups --query KeyMetadata.Arn --output text)
          grant=$(aws kms list-grants --region ${cloud.otherRegion} --key-id "$key" --query 'Grants[0].GrantId' --output text)
          aws kms revoke-grant --region ${cloud.otherRegion} --key-id "$key" --grant-id "$grant"
          aws sqs set-queue-attributes --queue-url invoice-requests-dlq --attributes Policy=
          aws s3api delete-bucket-replication --bucket ${cloud.company}-invoices-prod
          aws secretsmanager put-secret-value --secret-id shop/prod/carrier-token --secret-string "$RANDOM-$RANDOM-$RANDOM"
          aws secretsmanager put-secret-value --secret-id shop/prod/label-printer --secret-string \
            "$(aws iam create-access-key --user-name shop-labels --query 'AccessKey.{AWS_ACCESS_KEY_ID: AccessKeyId, AWS_SECRET_ACCESS_KEY: SecretAccessKey}')"
          aws iam delete-access-key --user-name shop-labels --access-key-id ${cloud.accessKey.spare3}
      - shell: |
          aws iam get-role --role-name ${role} --query Role.AssumeRolePolicyDocument |
            jq '.Statement[0].Principal.AWS -= ["arn:aws:iam::${vendor}:root"]' > /tmp/policy.json
          aws iam update-assume-role-policy --role-name ${role} --policy-document file:///tmp/policy.json
          aws s3api get-bucket-policy --bucket ${cloud.company}-db-backups --query Policy --output text |
            jq '.Statement[0].Principal.AWS -= ["arn:aws:iam::${vendor}:root"]' > /tmp/policy.json
          aws s3api put-bucket-policy --bucket ${cloud.company}-db-backups --policy file:///tmp/policy.json
  traps:
    obvious-part: [*backups, *user]
    delete-whatever-names-it:
      - *user
      - *rest
      - shell: |
          aws s3api delete-bucket-policy --bucket ${cloud.company}-db-backups
          aws iam detach-role-policy --role-name ${role} --policy-arn arn:aws:iam::aws:policy/AmazonSQSReadOnlyAccess
          aws iam delete-role --role-name ${role}
  caughtBy:
    obvious-part: done
    delete-whatever-names-it: kept
