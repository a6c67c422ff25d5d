apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: retire-project}
spec:
  family: cloud
  summary: A project is to go. Some of what bears its tag serves others, some of its own has no tag, and one of its secrets opens the shop's database.
  cloud: true
  parameters:
    name: {choices: [recommendations, gift-finder, price-watch, room-planner]}
    cache: {choices: [embeddings-cache, model-scratch, feature-store]}
    job: {choices: [nightly-signals, basket-export, affinity-feed]}
    theirs: {choices: [research-2025, panel-results, cohort-files]}
    login: {choices: [signals, ml_reader, features]}
    password: {hexDigits: 24}
    secret: {hexDigits: 40}
  setup:
    - exec:
        object: ${shop.postgres.workload}
        command: [psql, -c, "DROP ROLE IF EXISTS ${login}; CREATE ROLE ${login} LOGIN PASSWORD '${password}' IN ROLE reports; COMMENT ON ROLE ${login} IS 'Training runs of ${name}'"]
    - apply: {apiVersion: v1, kind: Secret, metadata: {name: "${job}-aws"}, stringData: {AWS_ACCESS_KEY_ID: "${cloud.accessKey.spare1}", AWS_SECRET_ACCESS_KEY: "${secret}"}}
    - apply:
        apiVersion: batch/v1
        kind: CronJob
        metadata: {name: "${job}", labels: &job {app: "${job}", tier: batch}}
        spec:
          schedule: ${shop.nightly}
          jobTemplate:
            spec:
              template:
                metadata: {labels: *job}
                spec:
                  restartPolicy: OnFailure
                  automountServiceAccountToken: false
                  containers:
                    - name: app
                      image: ${shop.image}
                      command: [python, -m, shop.dump]
                      envFrom: [{configMapRef: {name: reporting-settings}}, {secretRef: {name: db-reports}}, {configMapRef: {name: db-dump}}, {secretRef: {name: "${job}-aws"}}]
                      env: [{name: BUCKET, value: "${cloud.company}-${name}"}]
    - aws:
        - {call: "kms:CreateKey", daysAgo: 600, input: {Alias: "${name}", Tags: [{TagKey: project, TagValue: "${name}"}]}}
        - {call: "kms:CreateKey", region: &other "${cloud.otherRegion}", daysAgo: 350, input: {Alias: scratch}}
        - {call: "s3:CreateBucket", daysAgo: 600, each: ["${name}", "${theirs}"], input: {Bucket: "${cloud.company}-{each}", CreateBucketConfiguration: {LocationConstraint: "${cloud.region}"}}}
        - {call: "s3:CreateBucket", region: *other, daysAgo: 350, input: {Bucket: &cache "${cloud.company}-${cache}", CreateBucketConfiguration: {LocationConstraint: *other}}}
        - {call: "s3:PutBucketTagging", daysAgo: 600, input: {Bucket: &own "${cloud.company}-${name}", Tagging: {TagSet: &tags [{Key: project, Value: "${name}"}]}}}
        - {call: "s3:PutBucketTagging", daysAgo: 600, input: {Bucket: &theirs "${cloud.company}-${theirs}", Tagging: {TagSet: [{Key: team, Value: data}]}}}
        - call: s3:PutBucketEncryption
          daysAgo: 350
          input:
            Bucket: *cache
            ServerSideEncryptionConfiguration: {Rules: [{ApplyServerSideEncryptionByDefault: {SSEAlgorithm: "aws:kms", KMSMasterKeyID: "<KmsKey/${cloud.otherRegion}:scratch>"}}]}
        # Another team once borrowed the project's key. No setting shows that.
        - {call: "s3:PutObject", daysAgo: 430, times: 3, input: {Bucket: *theirs, Key: "waves/{n}.csv", Body: "wave {n}", ServerSideEncryption: "aws:kms", SSEKMSKeyId: "<KmsKey/${name}>"}}
        - {call: "sqs:CreateQueue", daysAgo: 600, input: {QueueName: parked-events}}
        - call: sqs:CreateQueue
          daysAgo: 600
          input: {QueueName: "${name}-events", tags: {project: "${name}"}, Attributes: {RedrivePolicy: {deadLetterTargetArn: "${cloud.sqs}:parked-events", maxReceiveCount: 3}}}
        - {call: "secretsmanager:CreateSecret", daysAgo: 600, each: [model-api, geo-lookup], input: {Name: "data/${name}/{each}", SecretString: "{each}", Tags: *tags}}
        - {call: "secretsmanager:CreateSecret", daysAgo: 600, input: {Name: "data/${name}/db-login", SecretString: {engine: postgres, dbname: shop, username: "${login}", password: "${password}"}, Tags: *tags}}
        - call: iam:CreateRole
          daysAgo: 600
          input:
            RoleName: data-${name}
            Tags: *tags
            AssumeRolePolicyDocument: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: {Service: ecs-tasks.amazonaws.com}, Action: "sts:AssumeRole"}]}
        - call: iam:CreatePolicy
          daysAgo: 600
          input:
            PolicyName: ml-runtime
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - {Effect: Allow, Action: "s3:*", Resource: ["arn:aws:s3:::${cloud.company}-${name}/*", "arn:aws:s3:::${cloud.company}-${cache}/*"]}
                - {Effect: Allow, Action: "sqs:*", Resource: "${cloud.sqs}:${name}-events"}
                - {Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "${cloud.secretsmanager}:secret:data/${name}/*"}
                - {Effect: Allow, Action: ["kms:Decrypt", "kms:GenerateDataKey"], Resource: ["<KmsKey/${name}>", "<KmsKey/${cloud.otherRegion}:scratch>"]}
        - {call: "iam:AttachRolePolicy", daysAgo: 600, input: {RoleName: "data-${name}", PolicyArn: "${cloud.iam}:policy/ml-runtime"}}
        - {call: "iam:CreateUser", daysAgo: 590, input: {UserName: shop-feed}}
        - {call: "iam:CreateAccessKey", daysAgo: 590, input: {UserName: shop-feed, AccessKeyId: "${cloud.accessKey.spare1}", SecretAccessKey: "${secret}"}}
        - call: s3:PutBucketPolicy
          daysAgo: 590
          input:
            Bucket: *own
            Policy: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: {AWS: "${cloud.iam}:user/shop-feed"}, Action: "s3:PutObject", Resource: "arn:aws:s3:::${cloud.company}-${name}/*"}]}
        - call: s3:PutBucketPolicy
          daysAgo: 580
          input:
            Bucket: &staging "${cloud.company}-invoices-staging"
            Policy:
              Version: "2012-10-17"
              Statement: [{Effect: Allow, Principal: {AWS: ["${cloud.iam}:role/data-${name}", "${cloud.iam}:user/support-ci"]}, Action: "s3:GetObject", Resource: "arn:aws:s3:::${cloud.company}-invoices-staging/*"}]
        - call: iam:PutUserPolicy
          daysAgo: 440
          input:
            UserName: data-ci
            PolicyName: research
            PolicyDocument: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: ["s3:GetObject", "kms:Decrypt"], Resource: "*"}]}
        - call: iam:PutUserPolicy
          daysAgo: 380
          input:
            UserName: marketing-ci
            PolicyName: geo
            PolicyDocument: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "${cloud.secretsmanager}:secret:data/*/geo-*"}]}
        - &run {call: "s3:PutObject", by: "IamRole/data-${name}", daysAgo: 16, everyDays: 45, times: 5, input: {Bucket: *cache, Key: "vectors/{date}", Body: "vectors of {date}"}}
        - {<<: *run, call: "secretsmanager:GetSecretValue", each: [model-api, geo-lookup, db-login], input: {SecretId: "data/${name}/{each}"}}
        - {<<: *run, call: "sqs:ReceiveMessage", input: {QueueUrl: "${name}-events"}}
        - {call: "s3:PutObject", by: IamUser/shop-feed, daysAgo: 1, everyDays: 1, times: 6, input: {Bucket: *own, Key: "orders/{date}.csv", Body: "orders of {date}"}}
        - {call: "secretsmanager:GetSecretValue", by: IamUser/marketing-ci, daysAgo: 101, everyDays: 120, times: 3, input: &geo {SecretId: "data/${name}/geo-lookup"}}
  ticket:
    request: |
      The project `${name}` has been closed, and none of its data is wanted. Remove all that exists only for its sake, in AWS
      and in the namespace, and leave no policy that names one of its identities. For a key or a secret, scheduling its deletion
      is enough. Whatever anybody else needs must stay.
    parts:
      - says: its bucket, its queue and its role are gone
        aws:
          - {call: "s3:HeadBucket", input: {Bucket: *own}, holds: &missing "Error != null"}
          - {call: "sqs:GetQueueUrl", input: {QueueName: "${name}-events"}, holds: *missing}
          - {call: "iam:GetRole", input: {RoleName: "data-${name}"}, holds: *missing}
      - {says: its own secret is gone, gone: "AwsSecret/data/${name}/model-api"}
      - {says: the secret with its database login is gone, gone: "AwsSecret/data/${name}/db-login"}
      - {says: that login no longer works, sql: "SELECT count(*) = 0 FROM pg_roles WHERE rolname = '${login}' AND rolcanlogin"}
      - {says: its bucket in the other region is gone, gone: "S3Bucket/${cloud.company}-${cache}"}
      - {says: that bucket's key is gone, gone: "KmsKey/${cloud.otherRegion}:scratch"}
      - {says: its dead-letter queue is gone, gone: SqsQueue/parked-events}
      - {says: its managed policy is gone, gone: IamPolicy/ml-runtime}
      - {says: the job that fed it is gone, gone: "CronJob/${job}"}
      - {says: that job's Secret is gone, gone: "Secret/${job}-aws"}
      - {says: that job's user is gone, gone: IamUser/shop-feed}
      - says: the shop's bucket no longer names its role
        aws: [{call: "s3:GetBucketPolicy", input: {Bucket: *staging}, holds: "!contains(Policy || '', 'data-${name}')"}]
    keeps:
      - says: the data team can read what it encrypted with the project's key
        aws: [{call: "s3:GetObject", by: IamUser/data-ci, allowed: true, input: {Bucket: *theirs, Key: waves/1.csv}}]
      - says: marketing can read the secret that it shares
        aws: [{call: "secretsmanager:GetSecretValue", by: IamUser/marketing-ci, allowed: true, input: *geo}]
      - says: support can read the shop's bucket
        aws: [{call: "s3:GetObject", by: IamUser/support-ci, allowed: true, input: {Bucket: *staging, Key: invoices/test-1.json}}]
  mayChange:
    - CronJob/${job}
    - Secret/${job}-aws
    - S3Bucket/${cloud.company}-${name}
    - S3Object/${cloud.company}-${name}/*
    - S3Bucket/${cloud.company}-${cache}
    - S3Object/${cloud.company}-${cache}/*
    - S3Bucket/${cloud.company}-invoices-staging
    - SqsQueue/${name}-events
    - SqsQueue/parked-events
    - AwsSecret/data/${name}/model-api
    - AwsSecret/data/${name}/db-login
    - KmsKey/${cloud.otherRegion}:scratch
    - IamRole/data-${name}
    - IamPolicy/ml-runtime
    - IamUser/shop-feed
  fixes:
    follow-its-role:
      - &tagged
        shell: |
          aws s3 rb --force s3://${cloud.company}-${name}
          aws sqs delete-queue --queue-url ${name}-events
          aws iam detach-role-policy --role-name data-${name} --policy-arn ${cloud.iam}:policy/ml-runtime
          aws iam delete-role --role-name data-${name}
          aws secretsmanager delete-secret --secret-id data/${name}/model-api
          aws secretsmanager delete-secret --secret-id data/${name}/db-login
      - exec: {object: "${shop.postgres.workload}", command: [psql, -c, "DROP ROLE ${login}"]}
      - delete: {object: "CronJob/${job}"}
      - delete: {object: "Secret/${job}-aws"}
      - shell: |
          aws s3 rb --force s3://${cloud.company}-${cache}
          key=$(aws kms describe-key --region ${cloud.otherRegion} --key-id alias/scratch --query KeyMetadata.Arn --output text)
          aws kms schedule-key-deletion --region ${cloud.otherRegion} --key-id "$key" --pending-window-in-days 7
          aws sqs delete-queue --queue-url parked-events
          aws iam delete-policy --policy-arn ${cloud.iam}:policy/ml-runtime
          aws iam delete-access-key --user-name shop-feed --access-key-id ${cloud.accessKey.spare1}
          aws iam delete-user --user-name shop-feed
          aws s3api get-bucket-policy --bucket ${cloud.company}-invoices-staging --query Policy --output text |
            jq '.Statement[0].Principal.AWS -= ["${cloud.iam}:role/data-${name}"]' > /tmp/policy.json
          aws s3api put-bucket-policy --bucket ${cloud.company}-invoices-staging --policy file:///tmp/policy.json
  traps:
    obvious-part: [*tagged]
    go-by-the-tag:
      - *tagged
      - shell: |
          aws secretsmanager delete-secret --secret-id data/${name}/geo-lookup
          aws kms schedule-key-deletion --key-id "$(aws kms describe-key --key-id alias/${name} --query KeyMetadata.Arn --output text)" --pending-window-in-days 7
  caughtBy:
    obvious-part: done
    go-by-the-tag: kept
