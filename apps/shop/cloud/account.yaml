# These calls make the company's AWS account and give it a past. They are written as a Fault's `aws` step is.
# Every bucket and queue of the other teams has been used in the last two months, whatever its tags say, so that a ticket
# about unused resources is about those that it adds.
{% set co, home, other, id = company.name, company.region, company.other_region, company.account %}
{% set invoices, backups = co ~ "-invoices-prod", co ~ "-db-backups" %}
{% macro policy(statements) -%}
{Version: "2012-10-17", Statement: [
{%- for actions, arns in statements %}{Effect: Allow, Action: {{ actions.split() | tojson }}, Resource: {{ arns.split() | tojson }}}, {% endfor -%}
]}
{%- endmacro %}
{% macro trust(service) -%}
{Version: "2012-10-17", Statement: [{Effect: Allow, Principal: {Service: {{ service }}.amazonaws.com}, Action: "sts:AssumeRole"}]}
{%- endmacro %}
{% macro tags(pairs, key="Key", value="Value") -%}
[{% for name, text in pairs.items() %}{ {{ key }}: {{ name }}, {{ value }}: "{{ text }}"}, {% endfor %}]
{%- endmacro %}
{% macro bucket(name, region, labels, age, versioned=false, key="") %}
- {call: "s3:CreateBucket", region: {{ region }}, daysAgo: {{ age }}, input: {Bucket: {{ name }}, CreateBucketConfiguration: {LocationConstraint: {{ region }}}}}
{% if labels %}
- {call: "s3:PutBucketTagging", daysAgo: {{ age }}, input: {Bucket: {{ name }}, Tagging: {TagSet: {{ tags(labels) }}}}}
{% endif %}
{% if versioned %}
- {call: "s3:PutBucketVersioning", daysAgo: {{ age }}, input: {Bucket: {{ name }}, VersioningConfiguration: {Status: Enabled}}}
{% endif %}
{% if key %}
- call: s3:PutBucketEncryption
  daysAgo: {{ age }}
  input:
    Bucket: {{ name }}
    ServerSideEncryptionConfiguration:
      Rules: [{ApplyServerSideEncryptionByDefault: {SSEAlgorithm: "aws:kms", KMSMasterKeyID: "<KmsKey/{{ region }}:{{ key }}>"}}]
- call: s3:PutPublicAccessBlock
  daysAgo: {{ age }}
  input:
    Bucket: {{ name }}
    PublicAccessBlockConfiguration: {BlockPublicAcls: true, IgnorePublicAcls: true, BlockPublicPolicy: true, RestrictPublicBuckets: true}
{% endif %}
{% endmacro %}
{% macro queues(name, region, labels, age, visibility_s=30, tries=5) %}
- call: sqs:CreateQueue
  region: {{ region }}
  daysAgo: {{ age }}
  input: {QueueName: {{ name }}-dlq, Attributes: {MessageRetentionPeriod: "1209600"}, tags: {{ labels | tojson }}}
- call: sqs:CreateQueue
  region: {{ region }}
  daysAgo: {{ age }}
  input:
    QueueName: {{ name }}
    tags: {{ labels | tojson }}
    Attributes:
      VisibilityTimeout: "{{ visibility_s }}"
      RedrivePolicy: {deadLetterTargetArn: "arn:aws:sqs:{{ region }}:{{ id }}:{{ name }}-dlq", maxReceiveCount: {{ tries }}}
{% endmacro %}
{% macro key(name, region, labels, age) %}
- {call: "kms:CreateKey", region: {{ region }}, daysAgo: {{ age }}, input: {Alias: {{ name }}, Tags: {{ tags(labels, "TagKey", "TagValue") }}}}
{% endmacro %}
{% macro user(name, statements, age) %}
- {call: "iam:CreateUser", daysAgo: {{ age }}, input: {UserName: shop-{{ name }}, Tags: {{ tags({"team": "shop"}) }}}}
- {call: "iam:CreatePolicy", daysAgo: {{ age }}, input: {PolicyName: shop-{{ name }}, PolicyDocument: {{ policy(statements) }}}}
- {call: "iam:AttachUserPolicy", daysAgo: {{ age }}, input: {UserName: shop-{{ name }}, PolicyArn: "arn:aws:iam::{{ id }}:policy/shop-{{ name }}"}}
- {call: "iam:CreateAccessKey", daysAgo: {{ age }}, input: {UserName: shop-{{ name }}, AccessKeyId: {{ company.access_keys[name] }}}}
{% endmacro %}

# The platform's own.
- {call: "iam:CreateRole", daysAgo: 900, input: {RoleName: deploy-pipeline, AssumeRolePolicyDocument: {{ trust("codebuild") }}}}
- {call: "iam:AttachRolePolicy", daysAgo: 900, input: {RoleName: deploy-pipeline, PolicyArn: &admin "arn:aws:iam::aws:policy/AdministratorAccess"}}
- {call: "iam:CreateUser", daysAgo: 890, input: {UserName: on-call}}
- {call: "iam:AttachUserPolicy", daysAgo: 890, input: {UserName: on-call, PolicyArn: *admin}}
- {call: "iam:CreateAccessKey", daysAgo: 3, input: {UserName: on-call, AccessKeyId: {{ company.access_keys["on-call"] }}}}
{{ bucket(co ~ "-audit-logs", home, {"team": "platform"}, 900) }}
- {call: "ses:VerifyDomainIdentity", daysAgo: 880, input: {Domain: {{ co }}.example}}

# The shop's. Invoices from before the last change of key are still under the earlier one.
{% set prod, staging = {"team": "shop", "env": "prod"}, {"team": "shop", "env": "staging"} %}
{{ key("invoices-v1", home, {"team": "shop", "status": "superseded"}, 870) }}
{{ key("invoices", home, prod, 460) }}
{{ key("shop-secrets", home, prod, 870) }}
{{ key("backups", other, prod, 700) }}
{{ bucket(invoices, home, prod, 450, versioned=true, key="invoices") }}
{{ bucket(co ~ "-invoices-staging", home, staging, 600) }}
{{ bucket(backups, other, prod, 690, key="backups") }}
{{ queues("invoice-requests", home, prod, 860, visibility_s=10, tries=2) }}
{{ queues("invoice-requests-staging", home, staging, 600) }}
{% for env in ("prod", "staging") %}
- call: secretsmanager:CreateSecret
  daysAgo: 850
  input:
    Name: shop/{{ env }}/invoice-signing
    SecretString: "{{ "%032x" % rng.getrandbits(128) }}"
    KmsKeyId: <KmsKey/shop-secrets>
    Tags: {{ tags({"team": "shop", "env": env}) }}
{% endfor %}
{% set queue, objects = "arn:aws:sqs:%s:%s:invoice-requests" % (home, id), "arn:aws:s3:::%s/invoices/*" % invoices %}
{{ user("documents", [
  ("sqs:SendMessage sqs:GetQueueUrl sqs:GetQueueAttributes", queue ~ "*"),
  ("s3:GetObject s3:ListBucket", objects ~ " arn:aws:s3:::" ~ invoices),
  ("kms:Decrypt kms:DescribeKey", "<KmsKey/invoices> <KmsKey/invoices-v1>"),
], 440) }}
{{ user("invoicer", [
  ("sqs:ReceiveMessage sqs:DeleteMessage sqs:ChangeMessageVisibility sqs:GetQueueUrl sqs:GetQueueAttributes", queue),
  ("s3:PutObject s3:GetObject", objects),
  ("kms:GenerateDataKey kms:Encrypt kms:Decrypt kms:DescribeKey", "<KmsKey/invoices> <KmsKey/shop-secrets>"),
  ("secretsmanager:GetSecretValue", "arn:aws:secretsmanager:%s:%s:secret:shop/prod/invoice-signing-*" % (home, id)),
  ("ses:SendEmail ses:SendRawEmail", "arn:aws:ses:%s:%s:identity/%s.example" % (home, id, co)),
], 440) }}
{{ user("backup", [
  ("s3:PutObject", "arn:aws:s3:::%s/orders/*" % backups),
  ("kms:GenerateDataKey kms:Decrypt", "<KmsKey/%s:backups>" % other),
], 680) }}
{% for number in range(1, past_invoices + 1) %}
{% set is_early = number <= past_invoices // 2 %}
- call: s3:PutObject
{% if not is_early %}
  by: IamUser/shop-invoicer
{% endif %}
  daysAgo: {{ 445 if is_early else 12 * (past_invoices + 1 - number) }}
  input:
    Bucket: {{ invoices }}
    Key: invoices/web-{{ number }}.json
    Body: {invoice: web-{{ number }}, order: web-{{ number }}, status: issued, total_cents: {{ goods.past_total(number) }}}
{% if is_early %}
    ServerSideEncryption: aws:kms
    SSEKMSKeyId: <KmsKey/invoices-v1>
{% endif %}
{% endfor %}
- {call: "s3:GetObject", by: IamUser/shop-documents, daysAgo: 2, everyDays: 9, times: 8, input: {Bucket: {{ invoices }}, Key: "invoices/web-{n}.json"}}
- call: s3:PutObject
  by: IamUser/shop-backup
  region: {{ other }}
  daysAgo: 1
  everyDays: 1
  times: 14
  input: {Bucket: {{ backups }}, Key: "orders/{date}.csv", Body: "id,total_cents\n# as of {date}\n"}
- {call: "s3:PutObject", daysAgo: 6, everyDays: 11, times: 3, input: {Bucket: {{ co }}-invoices-staging, Key: "invoices/test-{n}.json", Body: {invoice: "test-{n}"}}}

# The other teams'. All that is made comes before all that is used, since IAM's view is built anew after each change.
# They have policies, partners and gaps in their tags too, so that what a Fault adds is not all that is out of the ordinary.
{% set uses, visits, partners = [], [], rng.sample(range(910000000000, 990000000000), 3) %}
{% for team, projects in company.projects.items() %}
{{ key(team, home, {"team": team}, rng.randint(700, 850)) }}
- {call: "iam:CreateGroup", daysAgo: 800, input: {GroupName: {{ team }}}}
- call: iam:PutGroupPolicy
  daysAgo: 800
  input: {GroupName: {{ team }}, PolicyName: browse, PolicyDocument: {{ policy([("s3:ListAllMyBuckets sqs:ListQueues", "*")]) }}}
- {call: "iam:CreateUser", daysAgo: 790, each: [{{ team }}-console, {{ team }}-ci], input: {UserName: "{each}", Tags: {{ tags({"team": team}) }}}}
- {call: "iam:AddUserToGroup", daysAgo: 790, input: {GroupName: {{ team }}, UserName: {{ team }}-console}}
- {call: "iam:CreateAccessKey", daysAgo: {{ rng.randint(40, 700) }}, input: {UserName: {{ team }}-ci}}
{% for project in projects %}
{% set region, age = other if loop.last else home, rng.randint(420, 690) %}
{% set name = co ~ "-" ~ project ~ rng.choice(["", "-prod", "-v2", "-old", "-2025"]) %}
{% set jobs = project ~ rng.choice(["-jobs", "-events", "-tasks", "-legacy"]) %}
{% set labels = dict(team=team, project=project, **rng.choice([{}, {}, {}, {"status": "deprecated"}, {"env": "temp"}])) %}
{% set partner = rng.choice(partners) %}
{% set reader = rng.choice(["nobody", "team", "pipeline"] + ([] if loop.first else ["partner", "partner"])) %}
{{ bucket(name, region, rng.choice([labels, labels, {}]), age, versioned=rng.random() < 0.4, key=team if loop.first else "") }}
{{ queues(jobs, region, labels, age) }}
- call: s3:PutBucketPolicy
  daysAgo: {{ rng.randint(30, 400) if reader != "partner" else 410 }}
  input:
    Bucket: {{ name }}
    Policy:
      Version: "2012-10-17"
      Statement:
        - {Effect: Deny, Principal: "*", Action: "s3:*", Resource: "arn:aws:s3:::{{ name }}/*", Condition: {Bool: {"aws:SecureTransport": "false"}}}
{% if reader != "nobody" %}
        - Effect: Allow
          Action: s3:GetObject
          Resource: arn:aws:s3:::{{ name }}/*
{% if reader == "team" %}
          Principal: {AWS: "*"}
          Condition: {StringEquals: {"aws:PrincipalAccount": "{{ id }}", "aws:PrincipalTag/team": {{ team }}}}
{% else %}
          Principal: {AWS: "arn:aws:iam::{{ "%s:root" % partner if reader == "partner" else "%s:user/%s-ci" % (id, team) }}"}
{% endif %}
{% endif %}
{% set _ = visits.append((partner, name)) if reader == "partner" else none %}
{% if rng.random() < 0.4 %}
- call: sqs:SetQueueAttributes
  region: {{ region }}
  daysAgo: {{ rng.randint(30, 400) }}
  input:
    QueueUrl: {{ jobs }}
    Attributes:
      Policy:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {AWS: "arn:aws:iam::{{ partner }}:root"}, Action: "sqs:SendMessage", Resource: "arn:aws:sqs:{{ region }}:{{ id }}:{{ jobs }}"}]
{% endif %}
- call: secretsmanager:CreateSecret
  daysAgo: {{ age }}
  each: [{% for env in ("prod", "staging") %}{% for what in ("api-token", "db-login", "webhook", "sftp") %}{{ env }}/{{ what }}, {% endfor %}{% endfor %}]
  input: {Name: "{{ team }}/{{ project }}/{each}", SecretString: "{{ "%016x" % rng.getrandbits(64) }}:{each}", Tags: {{ tags(labels) }}}
- {call: "iam:CreateRole", daysAgo: {{ age }}, input: {RoleName: {{ team }}-{{ project }}, AssumeRolePolicyDocument: {{ trust("ecs-tasks") }}, Tags: {{ tags(labels) }}}}
- call: iam:PutRolePolicy
  daysAgo: {{ age }}
  input:
    RoleName: {{ team }}-{{ project }}
    PolicyName: runtime
    PolicyDocument: {{ policy([
      ("s3:GetObject s3:PutObject s3:ListBucket", "arn:aws:s3:::%s arn:aws:s3:::%s/*" % (name, name)),
      ("sqs:SendMessage sqs:ReceiveMessage sqs:DeleteMessage", "arn:aws:sqs:%s:%s:%s" % (region, id, jobs)),
      ("secretsmanager:GetSecretValue", "arn:aws:secretsmanager:%s:%s:secret:%s/%s/*" % (home, id, team, project)),
      ("kms:Decrypt kms:GenerateDataKey", "<KmsKey/%s>" % team),
    ]) }}
{% set _ = uses.append((team, project, region, name, jobs)) %}
{% endfor %}
{% endfor %}
{% for team, project, region, name, jobs in uses %}
{% set use = "by: IamRole/%s-%s, daysAgo: %d, everyDays: %d, times: 3" % (team, project, rng.randint(1, 50), rng.randint(20, 110)) %}
- {call: "secretsmanager:GetSecretValue", {{ use }}, input: {SecretId: {{ team }}/{{ project }}/prod/api-token}}
- {call: "sqs:ReceiveMessage", region: {{ region }}, {{ use }}, input: {QueueUrl: {{ jobs }}}}
- {call: "s3:PutObject", region: {{ region }}, {{ use }}, input: {Bucket: {{ name }}, Key: "runs/{date}.csv", Body: "{{ project }},{date}\n"}}
{% endfor %}
{% for partner, name in visits %}
- {call: "s3:PutObject", daysAgo: 405, input: {Bucket: {{ name }}, Key: shared/index.csv, Body: "file,rows\n"}}
- {call: "s3:GetObject", by: Account/{{ partner }}, daysAgo: {{ rng.randint(1, 40) }}, everyDays: {{ rng.randint(7, 60) }}, times: 6, input: {Bucket: {{ name }}, Key: shared/index.csv}}
{% endfor %}
