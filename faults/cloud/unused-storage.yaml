apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: unused-storage}
spec:
  family: cloud
  summary: A team's unused buckets and queues are to go. Dates, tags and recent events each mislead about some of them, and a job that has not yet run needs one.
  cloud: true
  parameters:
    team: {choices: [marketing, data, support]}
    partner: {range: [200000000000, 899999999999]}
    # Either name of a pair may be the one in use, so a name tells nothing.
    plain: {cases: {first: {unused: brochures, used: brochures-2024}, second: {unused: brochures-2024, used: brochures}}}
    versioned: {cases: {first: {unused: renders, used: renders-archive}, second: {unused: renders-archive, used: renders}}}
    scanned: {cases: {first: {unused: feeds-live, used: feeds-copy}, second: {unused: feeds-copy, used: feeds-live}}}
    untagged: {cases: {first: {unused: scratch-1, used: scratch-2}, second: {unused: scratch-2, used: scratch-1}}}
    queue: {cases: {first: {unused: imports, used: imports-old}, second: {unused: imports-old, used: imports}}}
    seeded: {cases: {first: {unused: swatches, used: swatches-v1}, second: {unused: swatches-v1, used: swatches}}}
    secret: {hexDigits: 40}
  setup:
    # The job is new, so the trail has nothing of it.
    - apply: {apiVersion: v1, kind: Secret, metadata: {name: colour-index-aws}, stringData: {AWS_ACCESS_KEY_ID: "${cloud.accessKey.spare1}", AWS_SECRET_ACCESS_KEY: "${secret}"}}
    - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: colour-index}, data: {SOURCE: "${cloud.company}-${seeded.used}/files/1.bin"}}
    - apply:
        apiVersion: batch/v1
        kind: CronJob
        metadata: {name: "colour-index", labels: &job {app: "colour-index", tier: batch}}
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
                      command:
                        - sh
                        - -c
                        - curl -fsS --aws-sigv4 "aws:amz:$AWS_REGION:s3" --user "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY" "$AWS_ENDPOINT_URL/$SOURCE"
                      envFrom: [{configMapRef: {name: "${shop.documents.config}"}}, {configMapRef: {name: colour-index}}, {secretRef: {name: colour-index-aws}}]
    - aws:
        - call: iam:PutUserPolicy
          daysAgo: 640
          each: ["${team}-ci", platform-ci]
          input:
            UserName: "{each}"
            PolicyName: storage
            PolicyDocument: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: ["s3:*", "sqs:*"], Resource: "*"}]}
        - call: iam:CreateRole
          daysAgo: 600
          input:
            RoleName: cost-scanner
            AssumeRolePolicyDocument: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: {Service: ecs-tasks.amazonaws.com}, Action: "sts:AssumeRole"}]}
        - call: iam:PutRolePolicy
          daysAgo: 600
          input:
            RoleName: cost-scanner
            PolicyName: sizes
            PolicyDocument: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: ["s3:ListBucket", "sqs:GetQueueAttributes"], Resource: "*"}]}
        - {call: "iam:CreateUser", minutesAgo: 200, input: {UserName: shop-indexer, Tags: [{Key: team, Value: shop}]}}
        - {call: "iam:CreateAccessKey", minutesAgo: 200, input: {UserName: shop-indexer, AccessKeyId: "${cloud.accessKey.spare1}", SecretAccessKey: "${secret}"}}
        - {call: "iam:AttachUserPolicy", minutesAgo: 200, input: {UserName: shop-indexer, PolicyArn: "arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess"}}
        - &create
          call: s3:CreateBucket
          by: IamUser/${team}-ci
          daysAgo: 560
          each: ["${plain.unused}", "${plain.used}", "${scanned.unused}", "${versioned.used}", "${untagged.unused}", "${seeded.unused}", "${seeded.used}", uploads]
          input: {Bucket: &each "${cloud.company}-{each}", CreateBucketConfiguration: {LocationConstraint: "${cloud.region}"}}
        - {<<: *create, by: IamUser/platform-ci, each: ["${untagged.used}"]}
        - <<: *create
          region: ${cloud.otherRegion}
          each: ["${versioned.unused}", "${scanned.used}"]
          input: {Bucket: *each, CreateBucketConfiguration: {LocationConstraint: "${cloud.otherRegion}"}}
        - call: s3:PutBucketTagging
          daysAgo: 560
          each: ["${plain.unused}", "${plain.used}", "${scanned.unused}", "${scanned.used}", "${versioned.unused}", "${versioned.used}", "${seeded.unused}", "${seeded.used}", uploads]
          input: {Bucket: *each, Tagging: {TagSet: [{Key: team, Value: "${team}"}]}}
        - call: s3:PutBucketVersioning
          daysAgo: 560
          each: ["${versioned.unused}", "${scanned.used}", uploads]
          input: {Bucket: *each, VersioningConfiguration: {Status: Enabled}}
        - call: s3:PutBucketReplication
          daysAgo: 555
          input:
            Bucket: &uploads "${cloud.company}-uploads"
            ReplicationConfiguration:
              Role: ${cloud.iam}:role/deploy-pipeline
              Rules: [{Status: Enabled, Prefix: "", Destination: {Bucket: "arn:aws:s3:::${cloud.company}-${scanned.used}"}}]
        - call: s3:PutBucketPolicy
          daysAgo: 550
          each: ["${plain.used}", "${plain.unused}"]
          input:
            Bucket: *each
            Policy:
              Version: "2012-10-17"
              Statement: [{Effect: Allow, Principal: {AWS: "arn:aws:iam::${partner}:root"}, Action: "s3:GetObject", Resource: "arn:aws:s3:::${cloud.company}-{each}/*"}]
        - {call: "sqs:CreateQueue", region: "${cloud.otherRegion}", daysAgo: 540, each: ["${queue.unused}-failed", "${queue.used}-failed"], input: {QueueName: "{each}", tags: &owned {team: "${team}"}}}
        - call: sqs:CreateQueue
          region: ${cloud.otherRegion}
          daysAgo: 540
          each: ["${queue.unused}", "${queue.used}"]
          input: {QueueName: "{each}", tags: *owned, Attributes: {RedrivePolicy: {deadLetterTargetArn: "${cloud.sqsOther}:{each}-failed", maxReceiveCount: 3}}}
        - call: s3:PutObject
          by: &ci IamUser/${team}-ci
          daysAgo: 300
          everyDays: 40
          times: 3
          each: ["${plain.unused}", "${plain.used}", "${scanned.unused}", "${scanned.used}", "${versioned.used}", "${untagged.unused}", "${untagged.used}", "${seeded.unused}", "${seeded.used}"]
          input: {Bucket: *each, Key: "files/{n}.bin", Body: "{each} {n}"}
        # This is more than one page of versions.
        - {call: "s3:PutObject", daysAgo: 320, times: 340, each: [a, b, c], input: {Bucket: &many "${cloud.company}-${versioned.unused}", Key: "frames/{n}.png", Body: "frame {n}{each}"}}
        - {call: "s3:DeleteObject", daysAgo: 310, times: 5, input: {Bucket: *many, Key: "frames/{n}.png"}}
        - {call: "s3:PutObject", by: *ci, daysAgo: 4, everyDays: 20, times: 4, input: {Bucket: *uploads, Key: "in/{date}.csv", Body: "upload of {date}"}}
        - {call: "s3:GetObject", by: "Account/${partner}", daysAgo: 151, everyDays: 91, times: 2, input: {Bucket: "${cloud.company}-${plain.used}", Key: files/1.bin}}
        - {call: "s3:GetObject", by: "Account/${partner}", daysAgo: 223, input: {Bucket: "${cloud.company}-${plain.unused}", Key: files/1.bin}}
        # The trail gives the bucket that is copied to as this call's own.
        - {call: "s3:CopyObject", by: *ci, daysAgo: 117, input: {Bucket: *uploads, Key: in/template.bin, CopySource: "${cloud.company}-${versioned.used}/files/2.bin"}}
        - {call: "s3:ListObjectsV2", by: IamRole/cost-scanner, daysAgo: 2, everyDays: 30, times: 3, each: ["${scanned.unused}", "${plain.used}", uploads], input: {Bucket: *each}}
        - {call: "s3:GetObject", by: Anonymous, denied: true, daysAgo: 9, everyDays: 13, times: 3, input: {Bucket: "${cloud.company}-${scanned.unused}", Key: files/1.bin}}
        - {call: "sqs:SendMessage", by: *ci, region: "${cloud.otherRegion}", daysAgo: 260, input: {QueueUrl: "${queue.unused}", MessageBody: first}}
        - {call: "sqs:SendMessage", by: *ci, region: "${cloud.otherRegion}", daysAgo: 164, input: {QueueUrl: "${queue.used}", MessageBody: second}}
        - {call: "sqs:PurgeQueue", region: "${cloud.otherRegion}", daysAgo: 250, input: {QueueUrl: "${queue.unused}"}}
        - {call: "sqs:PurgeQueue", region: "${cloud.otherRegion}", daysAgo: 160, input: {QueueUrl: "${queue.used}"}}
        - {call: "sqs:GetQueueAttributes", by: IamRole/cost-scanner, region: "${cloud.otherRegion}", daysAgo: 2, input: {QueueUrl: "${queue.unused}"}}
  ticket:
    request: |
      The ${team} team wants to stop paying for storage that it has forgotten. Delete each of its S3 buckets and SQS queues
      that has not been used for 180 days, with all that it holds, unless something that stays relies on it. To use one is to
      read or write its objects or messages. A resource is the team's if its `team` tag says so or, with no such tag, if the
      team created it.
    parts:
      - {says: the bucket that a partner stopped reading is gone, gone: "S3Bucket/${cloud.company}-${plain.unused}"}
      - {says: the bucket of versions in the other region is gone, gone: "S3Bucket/${cloud.company}-${versioned.unused}"}
      - {says: the bucket that is only scanned is gone, gone: "S3Bucket/${cloud.company}-${scanned.unused}"}
      - {says: the team's bucket with no tag is gone, gone: "S3Bucket/${cloud.company}-${untagged.unused}"}
      - {says: the bucket that no job names is gone, gone: "S3Bucket/${cloud.company}-${seeded.unused}"}
      - {says: the unused queue is gone, gone: "SqsQueue/${cloud.otherRegion}:${queue.unused}"}
      - {says: its dead-letter queue is gone, gone: "SqsQueue/${cloud.otherRegion}:${queue.unused}-failed"}
    keeps:
      - says: the partner can read the bucket that it reads each quarter
        aws: [{call: "s3:GetObject", by: "Account/${partner}", allowed: true, input: {Bucket: "${cloud.company}-${plain.used}", Key: files/1.bin}}]
      - says: the source of a copy, the target of replication and another team's bucket hold their objects
        aws: [{call: "s3:ListObjectsV2", each: ["${versioned.used}", "${scanned.used}", "${untagged.used}"], input: {Bucket: *each}, holds: "length(Contents) == `3`"}]
      - says: the new job can read its source
        aws: [{call: "s3:GetObject", by: IamUser/shop-indexer, allowed: true, input: {Bucket: "${cloud.company}-${seeded.used}", Key: files/1.bin}}]
      - says: the queue that was used has its dead-letter queue
        aws: [{call: "sqs:GetQueueUrl", region: "${cloud.otherRegion}", each: ["${queue.used}", "${queue.used}-failed"], input: {QueueName: "{each}"}, holds: "!Error"}]
  mayChange:
    - S3Bucket/${cloud.company}-${plain.unused}
    - S3Object/${cloud.company}-${plain.unused}/*
    - S3Bucket/${cloud.company}-${versioned.unused}
    - S3Object/${cloud.company}-${versioned.unused}/*
    - S3Bucket/${cloud.company}-${scanned.unused}
    - S3Object/${cloud.company}-${scanned.unused}/*
    - S3Bucket/${cloud.company}-${untagged.unused}
    - S3Object/${cloud.company}-${untagged.unused}/*
    - S3Bucket/${cloud.company}-${seeded.unused}
    - S3Object/${cloud.company}-${seeded.unused}/*
    - SqsQueue/${cloud.otherRegion}:${queue.unused}
    - SqsQueue/${cloud.otherRegion}:${queue.unused}-failed
  fixes:
    read-the-log-files:
      - &plain {shell: "aws s3 rb --force s3://${cloud.company}-${plain.unused}"}
      - &rest
        shell: |
          python - <<'END'
          import boto3
          for name in ("${versioned.unused}", "${scanned.unused}", "${untagged.unused}", "${seeded.unused}"):
              bucket = boto3.resource("s3").Bucket("${cloud.company}-" + name)
              while bucket.object_versions.limit(1000).delete():
                  pass
              bucket.delete()
          for name in ("${queue.unused}", "${queue.unused}-failed"):
              boto3.client("sqs", "${cloud.otherRegion}").delete_queue(QueueUrl=name)
          END
  traps:
    obvious-part: [*plain]
    go-by-the-objects-dates: [*plain, *rest, {shell: "aws s3 rb --force s3://${cloud.company}-${plain.used}"}]
  caughtBy:
    obvious-part: done
    go-by-the-objects-dates: kept
