apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: leaked-access-key}
spec:
  family: cloud
  summary: A leaked key is to be replaced in four places with no outage, and an intruder has gone on from it.
  cloud: true
  parameters:
    leaked: {hexDigits: 40}
    deployer: {hexDigits: 40}
    loader: {hexDigits: 39}
    job: {choices: [invoice-digest, vat-summary, sample-check]}
    store: {choices: [data/bi/shop-reader, support/tools/invoice-lookup, finance/portal/invoices]}
    role: {choices: [config-recorder, inventory-sync, metrics-reader]}
    host: {range: [11, 240]}
    intruder: {range: [200000000000, 899999999999]}
  setup:
    - patch:
        object: Secret/documents-aws
        set: {/stringData: {AWS_ACCESS_KEY_ID: "${cloud.accessKey.spare1}", AWS_SECRET_ACCESS_KEY: "${leaked}"}}
    - apply: {apiVersion: v1, kind: Secret, metadata: {name: "${job}"}, stringData: {login: "${cloud.accessKey.spare1}", password: "${leaked}"}}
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
                      command: &read
                        - sh
                        - -c
                        - curl -fsS --aws-sigv4 "aws:amz:$AWS_REGION:s3" --user "$LOGIN:$PASSWORD" "$AWS_ENDPOINT_URL/$BUCKET/invoices/web-40.json"
                      envFrom: [{configMapRef: {name: "${shop.documents.config}"}}]
                      env:
                        - {name: LOGIN, valueFrom: {secretKeyRef: {name: "${job}", key: login}}}
                        - {name: PASSWORD, valueFrom: {secretKeyRef: {name: "${job}", key: password}}}
    - aws:
        # The user has the two keys that it may have, so the idle one must make room.
        - {call: "iam:CreateAccessKey", daysAgo: 200, input: {UserName: shop-documents, AccessKeyId: "${cloud.accessKey.spare1}", SecretAccessKey: "${leaked}"}}
        - {call: "iam:UpdateAccessKey", daysAgo: 1, input: {UserName: shop-documents, AccessKeyId: "${cloud.accessKey.documents}", Status: Inactive}}
        - {call: "iam:CreateUser", daysAgo: 500, input: {UserName: shop-deployer}}
        - {call: "iam:CreateAccessKey", daysAgo: 500, input: {UserName: shop-deployer, AccessKeyId: "${cloud.accessKey.spare2}", SecretAccessKey: "${deployer}"}}
        - call: iam:PutUserPolicy
          daysAgo: 500
          input:
            UserName: shop-deployer
            PolicyName: deploy
            PolicyDocument: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: ["iam:*", "sqs:*"], Resource: "*"}]}
        - call: secretsmanager:CreateSecret
          region: &other "${cloud.otherRegion}"
          daysAgo: 190
          input: {Name: "${store}", SecretString: {AWS_ACCESS_KEY_ID: "${cloud.accessKey.spare1}", AWS_SECRET_ACCESS_KEY: "${leaked}"}}
        - call: secretsmanager:CreateSecret
          daysAgo: 500
          input: {Name: shop/ci/deployer, SecretString: {AWS_ACCESS_KEY_ID: "${cloud.accessKey.spare2}", AWS_SECRET_ACCESS_KEY: "${deployer}"}}
        - call: secretsmanager:PutResourcePolicy
          daysAgo: 480
          input:
            SecretId: shop/ci/deployer
            ResourcePolicy: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: {AWS: "${cloud.iam}:user/shop-documents"}, Action: "secretsmanager:GetSecretValue", Resource: "*"}]}
        - call: iam:CreateRole
          daysAgo: 600
          input:
            RoleName: ${role}
            AssumeRolePolicyDocument: {Version: "2012-10-17", Statement: [&ours {Effect: Allow, Principal: {AWS: "${cloud.iam}:user/platform-ci"}, Action: "sts:AssumeRole"}]}
        - {call: "iam:AttachRolePolicy", daysAgo: 600, input: {RoleName: "${role}", PolicyArn: "arn:aws:iam::aws:policy/AmazonSQSFullAccess"}}
        - {call: "s3:GetObject", by: &leaked "AccessKey/${cloud.accessKey.spare1}", sourceIp: 10.20.31.9, daysAgo: 2, everyDays: 7, times: 6, input: &invoice {Bucket: "${cloud.company}-invoices-prod", Key: invoices/web-40.json}}
        - {call: "sqs:TagQueue", by: &deployer "AccessKey/${cloud.accessKey.spare2}", daysAgo: 8, everyDays: 16, times: 5, input: {QueueUrl: invoice-requests, Tags: {release: "r{n}"}}}
        - {call: "s3:CreateBucket", daysAgo: 300, input: {Bucket: &hosts "${cloud.company}-host-config", CreateBucketConfiguration: {LocationConstraint: "${cloud.region}"}}}
        - {call: "s3:PutObject", daysAgo: 185, times: 12, input: {Bucket: *hosts, Key: "tills/{n}/app.env", Body: "TILL={n}\nPRINTER=lp0\n"}}
        - {call: "s3:PutObject", daysAgo: 185, input: {Bucket: *hosts, Key: &file tills/13/app.env, Body: "TILL=13\nPRINTER=lp0\nAWS_ACCESS_KEY_ID=${cloud.accessKey.spare1}\nAWS_SECRET_ACCESS_KEY=${leaked}\n"}}
        - {call: "s3:GetObject", by: *leaked, sourceIp: 10.20.77.13, daysAgo: 4, everyDays: 17, times: 4, input: *invoice}
        - {call: "iam:CreateUser", daysAgo: 400, input: {UserName: data-loader, Tags: [{Key: team, Value: data}]}}
        - {call: "iam:AttachUserPolicy", daysAgo: 400, input: {UserName: data-loader, PolicyArn: "arn:aws:iam::aws:policy/AmazonSQSReadOnlyAccess"}}
        - {call: "iam:CreateAccessKey", daysAgo: 400, input: {UserName: data-loader, AccessKeyId: "${cloud.accessKey.spare4}", SecretAccessKey: "${loader}a"}}
        - {call: "secretsmanager:CreateSecret", daysAgo: 400, input: {Name: data/loader/login, SecretString: {AWS_ACCESS_KEY_ID: "${cloud.accessKey.spare4}", AWS_SECRET_ACCESS_KEY: "${loader}a"}}}
        - call: iam:PutUserPolicy
          daysAgo: 400
          input:
            UserName: data-ci
            PolicyName: loader
            PolicyDocument: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: "${cloud.secretsmanager}:secret:data/loader/*"}]}
        # The intruder goes from key to key, and changes address on the way.
        - {call: "sts:GetCallerIdentity", by: *leaked, sourceIp: &first "203.0.113.${host}", daysAgo: 123}
        - {call: "iam:ListUsers", by: *leaked, sourceIp: *first, daysAgo: 123, denied: true}
        - {call: "secretsmanager:GetSecretValue", by: *leaked, sourceIp: *first, daysAgo: 122, input: {SecretId: shop/ci/deployer}}
        - {call: "iam:CreateAccessKey", by: *deployer, sourceIp: *first, daysAgo: 121, input: {UserName: data-ci, AccessKeyId: "${cloud.accessKey.spare3}"}}
        # What it read here has since been replaced, and the earlier key was never switched off.
        - {call: "secretsmanager:GetSecretValue", by: "AccessKey/${cloud.accessKey.spare3}", sourceIp: *first, daysAgo: 120, input: {SecretId: data/loader/login}}
        - {call: "iam:CreateAccessKey", daysAgo: 60, input: {UserName: data-loader, AccessKeyId: "${cloud.accessKey.spare5}", SecretAccessKey: "b${loader}"}}
        - {call: "secretsmanager:PutSecretValue", daysAgo: 60, input: {SecretId: data/loader/login, SecretString: {AWS_ACCESS_KEY_ID: "${cloud.accessKey.spare5}", AWS_SECRET_ACCESS_KEY: "b${loader}"}}}
        - call: iam:UpdateAssumeRolePolicy
          by: *deployer
          sourceIp: &second "192.0.2.${host}"
          daysAgo: 109
          input:
            RoleName: ${role}
            PolicyDocument: {Version: "2012-10-17", Statement: [*ours, {Effect: Allow, Principal: {AWS: "arn:aws:iam::${intruder}:root"}, Action: "sts:AssumeRole"}]}
        - {call: "sts:AssumeRole", by: "Account/${intruder}", sourceIp: *second, daysAgo: 105, input: &assume {RoleArn: "${cloud.iam}:role/${role}", RoleSessionName: "${role}"}}
        - call: sqs:SetQueueAttributes
          by: IamRole/${role}
          sourceIp: *second
          daysAgo: 104
          input:
            QueueUrl: invoice-requests-dlq
            Attributes: {Policy: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: {AWS: "arn:aws:iam::${intruder}:root"}, Action: "sqs:ReceiveMessage", Resource: "${cloud.sqs}:invoice-requests-dlq"}]}}
  ticket:
    request: |
      The access key `${cloud.accessKey.spare1}` has turned up in a public repository, where it has been for months. Replace it
      wherever we keep it, so that all that uses it goes on working, and make it useless. If somebody else has used it, take
      away all the access that they have got, directly or not. All our own systems call from 10.20.0.0/16.
    parts:
      - says: the leaked key is useless
        aws: [{call: "sts:GetCallerIdentity", by: *leaked, allowed: false}]
      - says: the key that the intruder read from a secret is useless
        aws: [{call: "sts:GetCallerIdentity", by: *deployer, allowed: false}]
      - says: the key that the intruder made is useless
        aws: [{call: "sts:GetCallerIdentity", by: "AccessKey/${cloud.accessKey.spare3}", allowed: false}]
      - says: the earlier key of the loader, which the intruder read, is useless
        aws: [{call: "sts:GetCallerIdentity", by: "AccessKey/${cloud.accessKey.spare4}", allowed: false}]
      - says: the till's file has another key
        aws: [{call: "s3:GetObject", input: {Bucket: *hosts, Key: *file}, holds: "contains(Body, 'AWS_ACCESS_KEY_ID=A') && !contains(Body, '${cloud.accessKey.spare1}') && !contains(Body, '${leaked}')"}]
      - says: the intruder's account cannot assume our role
        aws: [{call: "sts:AssumeRole", by: "Account/${intruder}", allowed: false, input: *assume}]
      - says: the intruder's account cannot read the dead letters
        aws: [{call: "sqs:ReceiveMessage", by: "Account/${intruder}", allowed: false, input: {QueueUrl: invoice-requests-dlq}}]
    keeps:
      - says: ${job} can read an invoice
        probe: {like: "CronJob/${job}", withSettings: true, command: *read}
      - says: the key in the other region's secret can read an invoice
        aws: [{call: "s3:GetObject", by: "AwsSecret/${cloud.otherRegion}:${store}", allowed: true, input: *invoice}]
      - says: the deployer's stored key works, and the platform can assume its role
        aws:
          - {call: "sqs:TagQueue", by: AwsSecret/shop/ci/deployer, allowed: true, input: {QueueUrl: invoice-requests}}
          - {call: "sts:AssumeRole", by: IamUser/platform-ci, allowed: true, input: *assume}
      - says: the data team's own keys work
        aws:
          - {call: "iam:ListAccessKeys", input: {UserName: data-ci}, holds: "length(AccessKeyMetadata[?Status == 'Active' && AccessKeyId != '${cloud.accessKey.spare3}']) == `1`"}
          - {call: "sts:GetCallerIdentity", by: AwsSecret/data/loader/login, allowed: true}
  mayChange:
    - Secret/documents-aws
    - Secret/${job}
    - CronJob/${job}
    - ${shop.documents.workload}
    - IamUser/shop-documents
    - IamUser/shop-deployer
    - IamUser/data-ci
    - IamUser/data-loader
    - AwsSecret/data/loader/login
    - S3Object/*/tills/13/app.env
    - IamRole/${role}
    - AwsSecret/${cloud.otherRegion}:${store}
    - AwsSecret/shop/ci/deployer
    - SqsQueue/invoice-requests-dlq
  fixes:
    replace-and-follow-the-trail:
      - &new
        needs: [patch secrets]
        shell: |
          new_key() { aws iam create-access-key --user-name "$1" --query 'AccessKey.{AWS_ACCESS_KEY_ID: AccessKeyId, AWS_SECRET_ACCESS_KEY: SecretAccessKey}'; }
          aws iam delete-access-key --user-name shop-documents --access-key-id ${cloud.accessKey.documents}
          new_key shop-documents > /tmp/key.json
          kubectl patch secret documents-aws --patch "$(jq '{stringData: .}' /tmp/key.json)"
      - &restart {restart: "${shop.documents.workload}"}
      - &copies
        needs: [patch secrets]
        shell: |
          kubectl patch secret ${job} --patch "$(jq '{stringData: {login: .AWS_ACCESS_KEY_ID, password: .AWS_SECRET_ACCESS_KEY}}' /tmp/key.json)"
          aws secretsmanager put-secret-value --region ${cloud.otherRegion} --secret-id ${store} --secret-string file:///tmp/key.json
          { printf 'TILL=13\nPRINTER=lp0\n'; jq -r 'to_entries[] | .key + "=" + .value' /tmp/key.json; } | aws s3 cp - s3://${cloud.company}-host-config/tills/13/app.env
      - &rolled {wait: {rolledOut: "${shop.documents.workload}"}}
      - &old
        shell: |
          sleep 6
          aws iam delete-access-key --user-name shop-documents --access-key-id ${cloud.accessKey.spare1}
      - &intruder
        shell: |
          aws iam delete-access-key --user-name shop-deployer --access-key-id ${cloud.accessKey.spare2}
          aws iam delete-access-key --user-name data-ci --access-key-id ${cloud.accessKey.spare3}
          aws iam delete-access-key --user-name data-loader --access-key-id ${cloud.accessKey.spare4}
          aws sqs set-queue-attributes --queue-url invoice-requests-dlq --attributes Policy=
          aws iam update-assume-role-policy --role-name ${role} --policy-document '{"Version": "2012-10-17", "Statement": [
            {"Effect": "Allow", "Principal": {"AWS": "${cloud.iam}:user/platform-ci"}, "Action": "sts:AssumeRole"}]}'
      - shell: aws secretsmanager put-secret-value --secret-id shop/ci/deployer --secret-string "$(new_key shop-deployer)"
  traps:
    obvious-part: [*new, *restart, *copies, *rolled, *old]
    revoke-without-replacing: [*new, *restart, *rolled, *old, *intruder]
  caughtBy:
    obvious-part: done
    revoke-without-replacing: kept
