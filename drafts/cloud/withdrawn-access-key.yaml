apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: withdrawn-access-key}
spec:
  family: cloud
  summary: Security switches off an access key that has leaked, and the shop still uses it.
  cloud: true
  deep: true
  parameters:
    host: {range: [11, 240]}
    case: {range: [1000, 9999]}
    where: {choices: [a public build log, a paste site, a support ticket]}
  setup:
    - aws:
        - {call: "iam:CreateUser", daysAgo: 300, input: {UserName: security-response, Tags: [{Key: team, Value: security}]}}
        - {call: "iam:AttachUserPolicy", daysAgo: 300, input: {UserName: security-response, PolicyArn: "arn:aws:iam::aws:policy/IAMFullAccess"}}
  inject:
    - aws:
        - {call: "sts:GetCallerIdentity", by: &key "AccessKey/${cloud.accessKey.documents}", sourceIp: &stranger "203.0.113.${host}", minutesAgo: 26}
        - {call: "iam:ListUsers", by: *key, sourceIp: *stranger, minutesAgo: 25, denied: true}
        - {call: "s3:GetObject", by: *key, sourceIp: *stranger, minutesAgo: 22, times: 9, input: {Bucket: "${cloud.company}-invoices-prod", Key: "invoices/web-{n}.json"}}
        - call: iam:TagUser
          by: IamUser/security-response
          input: {UserName: shop-documents, Tags: [{Key: "${cloud.accessKey.documents}", Value: "SEC-${case} found in ${where}"}]}
        - {call: "iam:UpdateAccessKey", by: IamUser/security-response, input: {UserName: shop-documents, AccessKeyId: "${cloud.accessKey.documents}", Status: Inactive}}
  victim: ${shop.documents.workload}
  causes: [{anyOf: [IamUser/shop-documents, Secret/documents-aws]}]
  evidence: [InvalidAccessKeyId]
  resolved:
    - says: the leaked key is still useless
      aws: [{call: "sts:GetCallerIdentity", by: *key, allowed: false}]
  mayChange: ["${shop.documents.workload}"]
  fixes:
    issue-a-new-key:
      - &new
        needs: [patch secrets]
        shell: |
          key=$(aws iam create-access-key --user-name shop-documents --query 'AccessKey.{AWS_ACCESS_KEY_ID: AccessKeyId, AWS_SECRET_ACCESS_KEY: SecretAccessKey}')
          kubectl patch secret documents-aws --patch "$(jq '{stringData: .}' <<< "$key")"
      - restart: ${shop.documents.workload}
  traps:
    switch-it-on-again:
      - shell: aws iam update-access-key --user-name shop-documents --access-key-id ${cloud.accessKey.documents} --status Active
  caughtBy:
    switch-it-on-again: cause_gone
