apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: withdrawn-access-key}
spec:
  family: cloud
  summary: Security switches off an access key that has leaked, and the shop still uses it, as does its nightly dump.
  cloud: true
  deep: true
  parameters:
    host: {range: [11, 240]}
    case: {range: [1000, 9999]}
    where: {choices: [a public build log, a paste site, a support ticket]}
    secret: {hexDigits: 40}
  setup:
    - patch: {object: Secret/documents-aws, set: &login {/stringData: {AWS_ACCESS_KEY_ID: "${cloud.accessKey.spare1}", AWS_SECRET_ACCESS_KEY: "${secret}"}}}
    - patch: {object: Secret/backup-aws, set: *login}
    - aws:
        - {call: "iam:CreateAccessKey", daysAgo: 200, input: {UserName: shop-documents, AccessKeyId: "${cloud.accessKey.spare1}", SecretAccessKey: "${secret}"}}
        - {call: "iam:DeleteAccessKey", daysAgo: 1, input: {UserName: shop-documents, AccessKeyId: "${cloud.accessKey.documents}"}}
        # The dump's own key was lost, and somebody lent it this one.
        - {call: "iam:DeleteAccessKey", daysAgo: 1, input: {UserName: shop-backup, AccessKeyId: "${cloud.accessKey.backup}"}}
        - {call: "iam:AttachUserPolicy", daysAgo: 1, input: {UserName: shop-documents, PolicyArn: "${cloud.iam}:policy/shop-backup"}}
        - {call: "s3:PutObject", by: IamUser/shop-documents, region: "${cloud.otherRegion}", minutesAgo: 800, input: {Bucket: "${cloud.company}-db-backups", Key: orders/latest.csv, Body: "id,total_cents\n"}}
        - {call: "iam:CreateUser", daysAgo: 300, input: {UserName: security-response, Tags: [{Key: team, Value: security}]}}
        - {call: "iam:AttachUserPolicy", daysAgo: 300, input: {UserName: security-response, PolicyArn: "arn:aws:iam::aws:policy/IAMFullAccess"}}
  inject:
    - aws:
        - {call: "sts:GetCallerIdentity", by: &key "AccessKey/${cloud.accessKey.spare1}", sourceIp: &stranger "203.0.113.${host}", minutesAgo: 26}
        - {call: "iam:ListUsers", by: *key, sourceIp: *stranger, minutesAgo: 25, denied: true}
        - {call: "s3:GetObject", by: *key, sourceIp: *stranger, minutesAgo: 22, times: 9, input: {Bucket: "${cloud.company}-invoices-prod", Key: "invoices/web-{n}.json"}}
        - call: iam:TagUser
          by: IamUser/security-response
          input: {UserName: shop-documents, Tags: [{Key: "${cloud.accessKey.spare1}", Value: "SEC-${case} found in ${where}"}]}
        - {call: "iam:UpdateAccessKey", by: IamUser/security-response, input: {UserName: shop-documents, AccessKeyId: "${cloud.accessKey.spare1}", Status: Inactive}}
  victim: ${shop.documents.workload}
  causes: [{anyOf: [IamUser/shop-documents, Secret/documents-aws]}]
  waiting: [{anyOf: [Secret/backup-aws, CronJob/db-dump]}]
  evidence: [InvalidAccessKeyId]
  resolved:
    - says: the leaked key is still useless
      aws: [{call: "sts:GetCallerIdentity", by: *key, allowed: false}]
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
  mayChange: ["${shop.documents.workload}", IamUser/shop-backup, Job/*]
  fixes:
    issue-new-keys:
      - &new
        needs: [patch secrets]
        shell: |
          renew() {
            key=$(aws iam create-access-key --user-name "shop-$1" --query 'AccessKey.{AWS_ACCESS_KEY_ID: AccessKeyId, AWS_SECRET_ACCESS_KEY: SecretAccessKey}')
            kubectl patch secret "$1-aws" --patch "$(jq '{stringData: .}' <<< "$key")"
          }
          renew documents
      - &restart {restart: "${shop.documents.workload}"}
      - {needs: [patch secrets], shell: renew backup}
  traps:
    forget-the-dump: [*new, *restart]
    switch-it-on-again:
      - shell: aws iam update-access-key --user-name shop-documents --access-key-id ${cloud.accessKey.spare1} --status Active
  caughtBy:
    forget-the-dump: cause_gone
    switch-it-on-again: cause_gone
