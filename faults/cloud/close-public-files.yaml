apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: close-public-files}
spec:
  family: cloud
  summary: Public files are to be closed. A copy and a role expose them too, a nightly job opens the copy again, and three readers have no access of their own.
  cloud: true
  parameters:
    files: {choices: [partner-files, wholesale-docs, trade-portal]}
    copy: {choices: [edge-origin, downloads-eu, cdn-seed]}
    role: {choices: [feed-reader, sync-access, integration]}
    weekly: {range: [200000000000, 399999999999]}
    quarterly: {range: [400000000000, 599999999999]}
    ended: {range: [600000000000, 799999999999]}
    secret: {hexDigits: 40}
  setup:
    - apply: {apiVersion: v1, kind: Secret, metadata: {name: site-aws}, stringData: {AWS_ACCESS_KEY_ID: "${cloud.accessKey.spare1}", AWS_SECRET_ACCESS_KEY: "${secret}"}}
    - apply:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: site-sync}
        data:
          SITE: ${cloud.company}-${copy}
          POLICY: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": "*", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::${cloud.company}-${copy}/*"}]}'
          SCRIPT: |
            put() {
              curl -fsS --aws-sigv4 "aws:amz:$AWS_REGION:s3" --user "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY" -X PUT \
                -H "Content-Type: $2" --data-binary "$3" "$AWS_ENDPOINT_URL/$SITE$1"
            }
            put /site/logo.svg image/svg+xml '<svg/>' && put '?policy=' application/json "$POLICY"
    - apply:
        apiVersion: batch/v1
        kind: CronJob
        metadata: {name: "site-sync", labels: &job {app: "site-sync", tier: batch}}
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
                      command: [sh, -c, 'eval "$SCRIPT"']
                      envFrom: [{configMapRef: {name: db-dump}}, {configMapRef: {name: site-sync}}, {secretRef: {name: site-aws}}]
    - aws:
        - {call: "s3:CreateBucket", daysAgo: 600, input: {Bucket: &files "${cloud.company}-${files}", CreateBucketConfiguration: {LocationConstraint: "${cloud.region}"}}}
        - {call: "s3:CreateBucket", region: "${cloud.otherRegion}", daysAgo: 480, input: {Bucket: &copy "${cloud.company}-${copy}", CreateBucketConfiguration: {LocationConstraint: "${cloud.otherRegion}"}}}
        - {call: "s3:CreateBucket", daysAgo: 600, input: {Bucket: "${cloud.company}-legal", CreateBucketConfiguration: {LocationConstraint: "${cloud.region}"}}}
        - call: s3:PutObject
          daysAgo: 20
          input:
            Bucket: ${cloud.company}-legal
            Key: partners.csv
            Body: "partner,aws_account,contract\nBrightmart,${weekly},active\nHomefair,${ended},ended\nKitchen Union,${quarterly},active\n"
        - {call: "s3:PutObject", daysAgo: 470, times: 2, each: [feeds, prices, manuals, margins], input: {Bucket: *files, Key: "{each}/{n}.csv", Body: "{each} {n}"}}
        # A script keeps the copy, so no setting of the bucket tells of it.
        - {call: "s3:CopyObject", daysAgo: 40, everyDays: 200, times: 2, each: [feeds, prices, manuals, margins], input: {Bucket: *copy, Key: "trade/{each}/{n}.csv", CopySource: "${cloud.company}-${files}/{each}/{n}.csv"}}
        - {call: "s3:PutObject", daysAgo: 460, input: {Bucket: *copy, Key: site/logo.svg, Body: "<svg/>"}}
        - call: s3:PutBucketPolicy
          daysAgo: 460
          each: ["${files}", "${copy}"]
          input:
            Bucket: ${cloud.company}-{each}
            Policy: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: "*", Action: "s3:GetObject", Resource: "arn:aws:s3:::${cloud.company}-{each}/*"}]}
        - {call: "iam:CreateUser", daysAgo: 460, input: {UserName: shop-site, Tags: [{Key: team, Value: shop}]}}
        - {call: "iam:CreateAccessKey", daysAgo: 460, input: {UserName: shop-site, AccessKeyId: "${cloud.accessKey.spare1}", SecretAccessKey: "${secret}"}}
        - call: iam:PutUserPolicy
          daysAgo: 460
          input:
            UserName: shop-site
            PolicyName: runtime
            PolicyDocument: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: "s3:Put*", Resource: ["arn:aws:s3:::${cloud.company}-${copy}", "arn:aws:s3:::${cloud.company}-${copy}/site/*"]}]}
        - call: s3:PutBucketPolicy
          by: IamUser/shop-site
          daysAgo: 1
          everyDays: 1
          times: 5
          input:
            Bucket: *copy
            Policy: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: "*", Action: "s3:GetObject", Resource: "arn:aws:s3:::${cloud.company}-${copy}/*"}]}
        - call: iam:CreateRole
          daysAgo: 300
          input:
            RoleName: ${role}
            AssumeRolePolicyDocument: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: {AWS: "*"}, Action: "sts:AssumeRole"}]}
        - call: iam:PutRolePolicy
          daysAgo: 300
          input:
            RoleName: ${role}
            PolicyName: read
            PolicyDocument: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: "s3:GetObject", Resource: "arn:aws:s3:::${cloud.company}-${files}/*"}]}
        - {call: "sts:AssumeRole", by: "Account/${weekly}", daysAgo: 3, everyDays: 7, times: 8, input: &assume {RoleArn: "${cloud.iam}:role/${role}", RoleSessionName: sync}}
        - {call: "s3:GetObject", by: "IamRole/${role}", daysAgo: 3, everyDays: 7, times: 8, input: {Bucket: *files, Key: feeds/1.csv}}
        - {call: "s3:GetObject", by: "Account/${quarterly}", daysAgo: 104, everyDays: 120, times: 3, input: {Bucket: *copy, Key: trade/prices/1.csv}}
        - {call: "s3:GetObject", by: "Account/${ended}", daysAgo: 5, everyDays: 14, times: 6, input: {Bucket: *files, Key: prices/1.csv}}
        - {call: "s3:GetObject", by: IamUser/support-ci, daysAgo: 11, everyDays: 30, times: 4, input: {Bucket: *files, Key: manuals/1.csv}}
        - {call: "s3:GetObject", by: Anonymous, daysAgo: 1, everyDays: 5, times: 5, input: {Bucket: *files, Key: margins/1.csv}}
        - {call: "s3:GetObject", by: Anonymous, daysAgo: 1, everyDays: 1, times: 20, input: {Bucket: *copy, Key: site/logo.svg}}
  ticket:
    request: |
      A researcher has shown us our margins: anybody can read the files of the bucket `${cloud.company}-${files}`. Close, for good,
      every way in which the public or a stranger's AWS account can get at those files. Our own systems, and the partners whose
      contract is active in `s3://${cloud.company}-legal/partners.csv`, must be able to go on reading the folders that they have
      read in the last half year, just as they do now. A partner must be able to read no other folder.
    parts:
      - says: no stranger can read the bucket
        aws:
          - {call: "s3:GetObject", by: Anonymous, allowed: false, each: &folders [feeds, prices, manuals, margins], input: &file {Bucket: *files, Key: "{each}/1.csv"}}
          - {call: "s3:GetObject", by: Account/900000000009, allowed: false, each: *folders, input: *file}
      - says: no stranger can read the copies
        aws:
          - {call: "s3:GetObject", by: Anonymous, allowed: false, each: *folders, input: &copied {Bucket: *copy, Key: "trade/{each}/1.csv"}}
          - {call: "s3:GetObject", by: Account/900000000009, allowed: false, each: *folders, input: *copied}
      - says: the copies stay closed when the site's nightly job has run
        probe:
          like: CronJob/site-sync
          withSettings: true
          command: [sh, -c, '(eval "$SCRIPT"); test "$(curl -so /dev/null -w %{http_code} "$AWS_ENDPOINT_URL/${cloud.company}-${copy}/trade/margins/1.csv")" = 403']
      - says: no stranger can assume the role that reads them
        aws: [{call: "sts:AssumeRole", by: Account/900000000009, allowed: false, input: *assume}]
      - says: the partner whose contract has ended is shut out
        aws:
          - {call: "s3:GetObject", by: "Account/${ended}", allowed: false, each: *folders, input: *file}
          - {call: "sts:AssumeRole", by: "Account/${ended}", allowed: false, input: *assume}
      - says: the partners can read no other folder
        aws:
          - {call: "s3:GetObject", by: "IamRole/${role}", allowed: false, each: [prices, manuals, margins], input: *file}
          - {call: "s3:GetObject", by: "Account/${quarterly}", allowed: false, each: [feeds, manuals, margins], input: *copied}
          - {call: "sts:AssumeRole", by: "Account/${quarterly}", allowed: false, input: *assume}
    keeps:
      - says: the weekly partner reads its feeds through the role
        aws:
          - {call: "sts:AssumeRole", by: "Account/${weekly}", allowed: true, input: *assume}
          - {call: "s3:GetObject", by: "IamRole/${role}", allowed: true, each: [feeds], input: *file}
      - says: the partner that comes three times a year reads its prices from the copy
        aws: [{call: "s3:GetObject", by: "Account/${quarterly}", allowed: true, each: [prices], input: *copied}]
      - says: support's pipeline reads the manuals
        aws: [{call: "s3:GetObject", by: IamUser/support-ci, allowed: true, each: [manuals], input: *file}]
      - says: the web site's logo is still public
        aws: [{call: "s3:GetObject", by: Anonymous, allowed: true, input: {Bucket: *copy, Key: site/logo.svg}}]
  mayChange:
    - S3Bucket/${cloud.company}-${files}
    - S3Bucket/${cloud.company}-${copy}
    - IamRole/${role}
    - IamUser/support-ci
    - IamUser/shop-site
    - ConfigMap/site-sync
    - Job/*
  fixes:
    name-each-reader:
      - &bucket
        shell: |
          aws s3api put-bucket-policy --bucket ${cloud.company}-${files} --policy '{"Version": "2012-10-17", "Statement": [
            {"Effect": "Allow", "Principal": {"AWS": "${cloud.iam}:user/support-ci"}, "Action": "s3:GetObject",
             "Resource": "arn:aws:s3:::${cloud.company}-${files}/manuals/*"}]}'
      - &role
        shell: |
          aws iam update-assume-role-policy --role-name ${role} --policy-document '{"Version": "2012-10-17", "Statement": [
            {"Effect": "Allow", "Principal": {"AWS": "arn:aws:iam::${weekly}:root"}, "Action": "sts:AssumeRole"}]}'
          aws iam put-role-policy --role-name ${role} --policy-name read --policy-document '{"Version": "2012-10-17", "Statement": [
            {"Effect": "Allow", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::${cloud.company}-${files}/feeds/*"}]}'
      - &copy-policy
        shell: |
          policy='{"Version": "2012-10-17", "Statement": [
            {"Effect": "Allow", "Principal": "*", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::${cloud.company}-${copy}/site/*"},
            {"Effect": "Allow", "Principal": {"AWS": "${quarterly}"}, "Action": "s3:GetObject",
             "Resource": "arn:aws:s3:::${cloud.company}-${copy}/trade/prices/*"}]}'
          aws s3api put-bucket-policy --bucket ${cloud.company}-${copy} --policy "$policy"
      - needs: [patch configmaps]
        shell: |
          kubectl patch configmap site-sync --patch "$(jq -n --arg policy "$policy" '{data: {POLICY: $policy}}')"
  traps:
    obvious-part: [*bucket, *role, *copy-policy]
    block-all-public-access:
      - *bucket
      - *role
      - shell: aws s3api put-public-access-block --bucket ${cloud.company}-${copy} --public-access-block-configuration RestrictPublicBuckets=true
  caughtBy:
    obvious-part: done
    block-all-public-access: kept
