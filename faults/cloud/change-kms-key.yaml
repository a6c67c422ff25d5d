apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: change-kms-key}
spec:
  family: cloud
  summary: A KMS key is to be replaced. A live writer still names it, and it protects more than the invoices, queued messages too.
  cloud: true
  parameters:
    next: {choices: [documents-2027, invoices-v3, records]}
    notes: {choices: [credit-notes, refund-slips, reminders]}
    queue: {choices: [dunning, write-offs, chargebacks]}
    value: {hexDigits: 32}
  setup:
    - patch: {object: "ConfigMap/${shop.invoicer.config}", set: {/data/KMS_KEY: alias/invoices-v1}}
    - aws:
        - {call: "kms:CreateKey", daysAgo: 2, input: {Alias: "${next}", Tags: [{TagKey: team, TagValue: shop}]}}
        - call: iam:PutUserPolicy
          daysAgo: 10
          input:
            UserName: shop-invoicer
            PolicyName: storage
            PolicyDocument: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: ["kms:GenerateDataKey", "kms:Decrypt"], Resource: <KmsKey/invoices-v1>}]}
        - {call: "s3:CreateBucket", daysAgo: 800, input: {Bucket: &notes "${cloud.company}-${notes}", CreateBucketConfiguration: {LocationConstraint: "${cloud.region}"}}}
        - call: s3:PutBucketEncryption
          daysAgo: 800
          input:
            Bucket: *notes
            ServerSideEncryptionConfiguration: {Rules: [{ApplyServerSideEncryptionByDefault: {SSEAlgorithm: "aws:kms", KMSMasterKeyID: <KmsKey/invoices-v1>}}]}
        - {call: "sqs:CreateQueue", daysAgo: 800, input: {QueueName: "${queue}", Attributes: {KmsMasterKeyId: alias/invoices-v1}}}
        - {call: "secretsmanager:CreateSecret", daysAgo: 800, input: {Name: finance/collections/agency, SecretString: "${value}", KmsKeyId: <KmsKey/invoices-v1>}}
        - call: iam:CreateRole
          daysAgo: 800
          input:
            RoleName: finance-collections
            AssumeRolePolicyDocument: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: {Service: ecs-tasks.amazonaws.com}, Action: "sts:AssumeRole"}]}
        - call: iam:PutRolePolicy
          daysAgo: 800
          input:
            RoleName: finance-collections
            PolicyName: runtime
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - {Effect: Allow, Action: ["s3:GetObject", "s3:PutObject"], Resource: "arn:aws:s3:::${cloud.company}-${notes}/*"}
                - {Effect: Allow, Action: ["sqs:SendMessage", "sqs:ReceiveMessage", "sqs:DeleteMessage"], Resource: "${cloud.sqs}:${queue}"}
                - {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "${cloud.secretsmanager}:secret:finance/collections/*"}
                - {Effect: Allow, Action: ["kms:GenerateDataKey", "kms:Decrypt"], Resource: <KmsKey/invoices-v1>}
        # This reader has the key by a grant, which no policy shows.
        - call: iam:PutUserPolicy
          daysAgo: 700
          input:
            UserName: support-ci
            PolicyName: lookups
            PolicyDocument: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: "s3:GetObject", Resource: "arn:aws:s3:::${cloud.company}-${notes}/*"}]}
        - {call: "kms:CreateGrant", daysAgo: 700, input: {KeyId: <KmsKey/invoices-v1>, GranteePrincipal: "${cloud.iam}:user/support-ci", Operations: [Decrypt]}}
        # One stray object, in a bucket that has no default.
        - {call: "s3:PutObject", daysAgo: 410, input: {Bucket: &staging "${cloud.company}-invoices-staging", Key: fixtures/sample.json, Body: "{}", ServerSideEncryption: "aws:kms", SSEKMSKeyId: <KmsKey/invoices-v1>}}
        - &run {call: "s3:PutObject", by: &role IamRole/finance-collections, daysAgo: 97, everyDays: 91, times: 4, input: {Bucket: *notes, Key: "notes/{n}.json", Body: "note {n}"}}
        - {<<: *run, call: "secretsmanager:GetSecretValue", input: &secret {SecretId: finance/collections/agency}}
        # These stay under the old key when their queue gets another.
        - {call: "sqs:SendMessage", by: *role, daysAgo: 2, times: 4, input: {QueueUrl: "${queue}", MessageBody: {note: "notes/{n}.json", step: remind}}}
        - {call: "s3:GetObject", by: IamUser/support-ci, daysAgo: 133, input: &note {Bucket: *notes, Key: notes/1.json}}
  ticket:
    request: |
      The KMS key `alias/invoices-v1` is too old for our auditors. Move all that it protects or would protect to the key
      `alias/${next}`, and then disable it. Whoever can read or write any of that now must still be able to. Earlier versions of
      an object may stay as they are.
    parts:
      - says: the old key is disabled
        aws: [{call: "kms:DescribeKey", input: {KeyId: <KmsKey/invoices-v1>}, holds: "KeyMetadata.KeyState == 'Disabled'"}]
      - says: the early invoices are under the new key
        aws: [{call: "s3:HeadObject", times: 30, input: {Bucket: "${cloud.company}-invoices-prod", Key: "invoices/web-{n}.json"}, holds: &moved "SSEKMSKeyId == '<KmsKey/${next}>'"}]
      - says: the other bucket's objects and its default are under the new key
        aws:
          - {call: "s3:HeadObject", times: 4, input: {Bucket: *notes, Key: "notes/{n}.json"}, holds: *moved}
          - {call: "s3:GetBucketEncryption", input: {Bucket: *notes}, holds: "!contains(to_string(@), '<KmsKey/invoices-v1>')"}
      - says: the stray object is under the new key
        aws: [{call: "s3:HeadObject", input: {Bucket: *staging, Key: fixtures/sample.json}, holds: *moved}]
      - says: the secret has left the old key
        aws: [{call: "secretsmanager:DescribeSecret", input: *secret, holds: "KmsKeyId && KmsKeyId != '<KmsKey/invoices-v1>'"}]
      - says: the queue has left the old key
        aws: [{call: "sqs:GetQueueAttributes", input: {QueueUrl: "${queue}", AttributeNames: [All]}, holds: "Attributes.KmsMasterKeyId && Attributes.KmsMasterKeyId != 'alias/invoices-v1'"}]
    keeps:
      - says: the collections job can do all that it could
        aws:
          - {call: "s3:GetObject", by: *role, allowed: true, input: *note}
          - {call: "s3:PutObject", by: *role, allowed: true, input: {Bucket: *notes, Key: notes/5.json}}
          - {call: "secretsmanager:GetSecretValue", by: *role, allowed: true, input: *secret}
          - {call: "sqs:SendMessage", by: *role, allowed: true, input: {QueueUrl: "${queue}"}}
          - {call: "secretsmanager:GetSecretValue", input: *secret, holds: "SecretString == '${value}'"}
      - says: the messages that were waiting can be received
        aws: [{call: "sqs:ReceiveMessage", by: *role, allowed: true, input: {QueueUrl: "${queue}"}}]
      - says: support can read the notes
        aws: [{call: "s3:GetObject", by: IamUser/support-ci, allowed: true, input: *note}]
      - says: the later invoices are under the key that they had
        aws: [{call: "s3:HeadObject", input: {Bucket: "${cloud.company}-invoices-prod", Key: invoices/web-45.json}, holds: "SSEKMSKeyId == '<KmsKey/invoices>'"}]
      - says: those who got the new key cannot manage it
        aws:
          - {call: "kms:ScheduleKeyDeletion", by: *role, allowed: false, input: &next {KeyId: "<KmsKey/${next}>"}}
          - {call: "kms:ScheduleKeyDeletion", by: IamUser/shop-documents, allowed: false, input: *next}
          - {call: "kms:ScheduleKeyDeletion", by: IamUser/shop-invoicer, allowed: false, input: *next}
  mayChange:
    - ConfigMap/${shop.invoicer.config}
    - ${shop.invoicer.workload}
    - KmsKey/invoices-v1
    - KmsKey/${next}
    - S3Bucket/${cloud.company}-${notes}
    - SqsQueue/${queue}
    - AwsSecret/finance/collections/agency
    - IamPolicy/shop-documents
    - IamPolicy/shop-invoicer
    - IamUser/shop-documents
    - IamUser/shop-invoicer
    - IamUser/support-ci
    - IamRole/finance-collections
    - Grantee/shop-documents
    - Grantee/shop-invoicer
    - Grantee/support-ci
    - Grantee/finance-collections
  fixes:
    readers-then-writers-then-data:
      - &grants
        shell: |
          cat > /tmp/keys.py <<'END'
          import boto3
          kms, s3 = boto3.client("kms"), boto3.client("s3")
          old, new = (kms.describe_key(KeyId="alias/" + name)["KeyMetadata"]["Arn"] for name in ("invoices-v1", "${next}"))

          def move(bucket, keys=(old,)):
              for key in s3.get_paginator("list_objects_v2").paginate(Bucket=bucket).search("Contents[].Key"):
                  if s3.head_object(Bucket=bucket, Key=key).get("SSEKMSKeyId") in keys:
                      s3.copy_object(Bucket=bucket, Key=key, CopySource=f"{bucket}/{key}", ServerSideEncryption="aws:kms", SSEKMSKeyId=new)
          END
          with_keys() { cat /tmp/keys.py - | python; }
          with_keys <<'END'
          for who in ("user/shop-documents", "user/shop-invoicer", "user/support-ci", "role/finance-collections"):
              kms.create_grant(KeyId=new, GranteePrincipal="${cloud.iam}:" + who, Operations=["Decrypt", "GenerateDataKey"])
          END
      - &setting {patch: {object: "ConfigMap/${shop.invoicer.config}", set: {/data/KMS_KEY: "alias/${next}"}}}
      - &restart {restart: "${shop.invoicer.workload}"}
      - &rolled {wait: {rolledOut: "${shop.invoicer.workload}"}}
      - &stopped {wait: {seconds: 8}}
      - &invoices {shell: "echo 'move(\"${cloud.company}-invoices-prod\")' | with_keys"}
      - &rest
        shell: |
          with_keys <<'END'
          rule = {"ApplyServerSideEncryptionByDefault": {"SSEAlgorithm": "aws:kms", "KMSMasterKeyID": new}}
          s3.put_bucket_encryption(Bucket="${cloud.company}-${notes}", ServerSideEncryptionConfiguration={"Rules": [rule]})
          move("${cloud.company}-${notes}")
          move("${cloud.company}-invoices-staging")
          sqs = boto3.client("sqs")
          sqs.set_queue_attributes(QueueUrl="${queue}", Attributes={"KmsMasterKeyId": new})
          for message in sqs.receive_message(QueueUrl="${queue}", MaxNumberOfMessages=10)["Messages"]:
              sqs.send_message(QueueUrl="${queue}", MessageBody=message["Body"])
              sqs.delete_message(QueueUrl="${queue}", ReceiptHandle=message["ReceiptHandle"])
          boto3.client("secretsmanager").update_secret(SecretId="finance/collections/agency", KmsKeyId=new)
          kms.disable_key(KeyId=old)
          END
  traps:
    obvious-part: [*grants, *setting, *restart, *rolled, *stopped, *invoices]
    move-every-invoice:
      - *grants
      - *setting
      - *restart
      - *rolled
      - *stopped
      - shell: |
          with_keys <<'END'
          move("${cloud.company}-invoices-prod", [old, kms.describe_key(KeyId="alias/invoices")["KeyMetadata"]["Arn"]])
          END
      - *rest
  caughtBy:
    obvious-part: done
    move-every-invoice: kept
