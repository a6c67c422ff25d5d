# Generated from src/kubedrill/model by `make generated`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: apps.kubedrill.dev
spec:
  group: kubedrill.dev
  scope: Cluster
  names:
    kind: App
    plural: apps
    singular: app
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Ready
      type: boolean
      jsonPath: .status.ready
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Problem
      type: string
      jsonPath: .status.problems[0]
    - name: Description
      type: string
      jsonPath: .spec.description
    schema:
      openAPIV3Schema:
        description: 'An application to break in place of the shop: its manifests, components, customers and data.'
        type: object
        required:
        - spec
        properties:
          spec:
            description: An application that Faults can break. It is data, and runs no code in the operator.
            type: object
            required:
            - description
            - source
            - entry
            - components
            - journeys
            properties:
              description:
                description: What it is, as the subject of a sentence, such as "A Git server". The agent reads it.
                type: string
                minLength: 1
                maxLength: 200
              notes:
                description: What someone on call for it would know. The agent reads it.
                type: string
                maxLength: 4000
              source:
                description: Where its manifests come from.
                type: object
                oneOf:
                - required:
                  - helm
                - required:
                  - kustomize
                - required:
                  - manifests
                - required:
                  - objects
                properties:
                  helm:
                    description: A Helm chart.
                    type: object
                    required:
                    - chart
                    properties:
                      chart:
                        description: The chart's folder or archive, with its dependencies in charts/.
                        type: string
                      values:
                        description: Files of values. A later one overrides an earlier one.
                        type: array
                        items:
                          type: string
                      release:
                        description: The release's name. By default it is the App's.
                        type: string
                        pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                        maxLength: 50
                  kustomize:
                    description: The folder of a kustomization.
                    type: string
                  manifests:
                    description: A file or a folder of plain manifests.
                    type: string
                  objects:
                    description: The objects themselves. The operator takes only this form, and the command turns
                      the others into it.
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
              sourceDigest:
                description: Stands for the source in a task's digest, since a chart may make up passwords. The
                  command sets it.
                type: string
              drop:
                description: Objects of the source to leave out, as Kind/name. A name may hold *.
                type: array
                items:
                  type: string
              builds:
                description: Images to build, by the names that the manifests give them. Any other is taken from
                  your engine, or pulled.
                type: object
                additionalProperties:
                  description: An image to build on Debian, for an engine that cannot pull it.
                  type: object
                  required:
                  - context
                  properties:
                    context:
                      description: The folder of a Dockerfile. It gets the base image as the argument BASE.
                      type: string
                    debian:
                      description: Debian packages for the base image. Without any, it is kubedrill's own, with
                        PostgreSQL, Valkey, Git and curl.
                      type: array
                      items:
                        type: string
                        pattern: ^[a-z0-9][\w.+=<>*,-]*$
                    conda:
                      description: Packages of conda-forge, such as gitea==1.25.5.
                      type: array
                      items:
                        type: string
                        pattern: ^[a-z0-9][\w.+=<>*,-]*$
                    programs:
                      description: The programs of those packages to put into the context's folder programs/.
                      type: array
                      items:
                        type: string
                        pattern: ^[a-z0-9][\w.+=<>*,-]*$
              entry:
                description: The component that customers reach.
                type: string
                pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                maxLength: 50
              components:
                description: The workloads that customers depend on.
                type: object
                minProperties: 1
                maxProperties: 20
                additionalProperties:
                  type: object
                  required:
                  - workload
                  properties:
                    workload:
                      description: Its Deployment or StatefulSet, as Kind/name.
                      type: string
                      pattern: ^(Deployment|StatefulSet)/[^\s/]+$
                    service:
                      description: The Service that its callers use. A worker has none.
                      type: string
                    port:
                      description: The number or the name of that Service's main port. By default it is the first.
                      x-kubernetes-int-or-string: true
                    container:
                      description: Its main container. By default it is the first.
                      type: string
                    protocol:
                      description: What its callers speak. It is set for you if the component has postgres or valkey.
                      type: string
                      pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                      maxLength: 50
                    calls:
                      description: The components that it connects to. The network policies allow nothing else.
                      type: array
                      items:
                        type: string
                        pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                        maxLength: 50
                    config:
                      description: The ConfigMap that holds its settings.
                      type: string
                    addresses:
                      description: The key of that ConfigMap which holds the address of each component that it calls.
                      type: object
                      additionalProperties:
                        type: string
                    memoryMi:
                      description: The memory limit of its main container, if the manifest sets none.
                      type: integer
                      minimum: 16
                      maximum: 8192
                    postgres:
                      description: Says that it is a PostgreSQL server.
                      type: object
                      required:
                      - database
                      - admin
                      properties:
                        database:
                          description: The application's database.
                          type: string
                          pattern: ^[a-z_][a-z0-9_]*$
                          maxLength: 63
                        admin:
                          description: A superuser. The operator reads the data as it, and psql in the database's
                            pod connects as it.
                          type: object
                          required:
                          - user
                          - password
                          properties:
                            user:
                              description: The role's name.
                              type: string
                              pattern: ^[a-z_][a-z0-9_]*$
                              maxLength: 63
                            password:
                              description: The place of its password.
                              type: object
                              required:
                              - secret
                              - key
                              properties:
                                secret:
                                  description: The name of a Secret.
                                  type: string
                                key:
                                  description: A key of that Secret.
                                  type: string
                        app:
                          description: The role that the application logs in as, unless that is the superuser.
                          type: object
                          required:
                          - user
                          - password
                          properties:
                            user:
                              description: The role's name.
                              type: string
                              pattern: ^[a-z_][a-z0-9_]*$
                              maxLength: 63
                            password:
                              description: The place of its password.
                              type: object
                              required:
                              - secret
                              - key
                              properties:
                                secret:
                                  description: The name of a Secret.
                                  type: string
                                key:
                                  description: A key of that Secret.
                                  type: string
                        busyTable:
                          description: A table that a journey inserts into on every visit.
                          type: string
                          pattern: ^[a-z_][a-z0-9_]*$
                          maxLength: 63
                        maxConnections:
                          description: The server's setting of that name.
                          type: integer
                          minimum: 1
                    valkey:
                      description: Says that it is a Valkey or Redis server.
                      type: object
                      properties:
                        client:
                          description: The client that its image has.
                          type: string
                          enum:
                          - valkey-cli
                          - redis-cli
                        maxMemoryMi:
                          description: Its maxmemory, if it refuses writes beyond that and evicts nothing.
                          type: integer
                          minimum: 1
                        password:
                          description: The place of its password, if it has one.
                          type: object
                          required:
                          - secret
                          - key
                          properties:
                            secret:
                              description: The name of a Secret.
                              type: string
                            key:
                              description: A key of that Secret.
                              type: string
              seed:
                description: Requests that are made once, before the customers come. Every journey can use what
                  they save.
                type: array
                maxItems: 50
                items:
                  description: 'One HTTP request to the entry component, and what its reply must be.


                    Any text may hold ${visit.id}, ${visit.idBase64}, ${secret.NAME.KEY} and what an earlier request
                    has saved.'
                  type: object
                  required:
                  - path
                  properties:
                    method:
                      description: The HTTP method.
                      type: string
                      enum:
                      - GET
                      - HEAD
                      - POST
                      - PUT
                      - PATCH
                      - DELETE
                    path:
                      description: The path, with any query.
                      type: string
                      pattern: ^/([^/\\\s]\S*)?$
                    headers:
                      description: Headers to send. Cookies are kept for the length of a visit.
                      type: object
                      additionalProperties:
                        type: string
                    login:
                      description: Credentials for HTTP's basic authentication.
                      type: object
                      required:
                      - user
                      - password
                      properties:
                        user:
                          description: The user's name.
                          type: string
                        password:
                          description: The password, which is usually ${secret.NAME.KEY}.
                          type: string
                    body:
                      description: A body to send as JSON.
                      type: object
                      additionalProperties:
                        x-kubernetes-preserve-unknown-fields: true
                    form:
                      description: A body to send as a form.
                      type: object
                      additionalProperties:
                        type: string
                    upload:
                      description: A file to send as multipart/form-data.
                      type: object
                      required:
                      - field
                      - name
                      - content
                      properties:
                        field:
                          description: The name of the form's field.
                          type: string
                        name:
                          description: The file's name.
                          type: string
                        content:
                          description: The file's text.
                          type: string
                    text:
                      description: A body to send as it is.
                      type: string
                    status:
                      description: The status that the reply must have. Without it, any from 200 to 299 will do.
                        No redirect is followed.
                      type: integer
                      minimum: 100
                      maximum: 599
                    expect:
                      description: Values that the reply's JSON must have, by JSON pointer.
                      type: object
                      additionalProperties:
                        x-kubernetes-preserve-unknown-fields: true
                    contains:
                      description: Texts that the reply must hold.
                      type: array
                      items:
                        type: string
                        minLength: 1
                    save:
                      description: Values for later requests. Each is a JSON pointer, or else a regular expression
                        with one group.
                      type: object
                      additionalProperties:
                        type: string
                    accepted:
                      description: The key of a row that the application has now promised to keep, by the name of
                        its data.
                      type: object
                      additionalProperties:
                        type: string
                    eventually:
                      description: If true, the request is repeated until its reply is right or the visit's time
                        is up.
                      type: boolean
              journeys:
                description: What the customers do.
                type: object
                minProperties: 1
                maxProperties: 8
                additionalProperties:
                  type: object
                  required:
                  - requests
                  properties:
                    requests:
                      description: The requests of one visit, in order.
                      type: array
                      minItems: 1
                      maxItems: 12
                      items:
                        description: 'One HTTP request to the entry component, and what its reply must be.


                          Any text may hold ${visit.id}, ${visit.idBase64}, ${secret.NAME.KEY} and what an earlier
                          request has saved.'
                        type: object
                        required:
                        - path
                        properties:
                          method:
                            description: The HTTP method.
                            type: string
                            enum:
                            - GET
                            - HEAD
                            - POST
                            - PUT
                            - PATCH
                            - DELETE
                          path:
                            description: The path, with any query.
                            type: string
                            pattern: ^/([^/\\\s]\S*)?$
                          headers:
                            description: Headers to send. Cookies are kept for the length of a visit.
                            type: object
                            additionalProperties:
                              type: string
                          login:
                            description: Credentials for HTTP's basic authentication.
                            type: object
                            required:
                            - user
                            - password
                            properties:
                              user:
                                description: The user's name.
                                type: string
                              password:
                                description: The password, which is usually ${secret.NAME.KEY}.
                                type: string
                          body:
                            description: A body to send as JSON.
                            type: object
                            additionalProperties:
                              x-kubernetes-preserve-unknown-fields: true
                          form:
                            description: A body to send as a form.
                            type: object
                            additionalProperties:
                              type: string
                          upload:
                            description: A file to send as multipart/form-data.
                            type: object
                            required:
                            - field
                            - name
                            - content
                            properties:
                              field:
                                description: The name of the form's field.
                                type: string
                              name:
                                description: The file's name.
                                type: string
                              content:
                                description: The file's text.
                                type: string
                          text:
                            description: A body to send as it is.
                            type: string
                          status:
                            description: The status that the reply must have. Without it, any from 200 to 299 will
                              do. No redirect is followed.
                            type: integer
                            minimum: 100
                            maximum: 599
                          expect:
                            description: Values that the reply's JSON must have, by JSON pointer.
                            type: object
                            additionalProperties:
                              x-kubernetes-preserve-unknown-fields: true
                          contains:
                            description: Texts that the reply must hold.
                            type: array
                            items:
                              type: string
                              minLength: 1
                          save:
                            description: Values for later requests. Each is a JSON pointer, or else a regular expression
                              with one group.
                            type: object
                            additionalProperties:
                              type: string
                          accepted:
                            description: The key of a row that the application has now promised to keep, by the
                              name of its data.
                            type: object
                            additionalProperties:
                              type: string
                          eventually:
                            description: If true, the request is repeated until its reply is right or the visit's
                              time is up.
                            type: boolean
                    long:
                      description: Whether it has the longer latency limit, and counts tenfold in harm.
                      type: boolean
              data:
                description: The data that must survive.
                type: object
                maxProperties: 10
                additionalProperties:
                  description: Rows that must survive. Each has a key, and a value that must not change.
                  type: object
                  oneOf:
                  - required:
                    - sql
                  - required:
                    - exec
                  properties:
                    sql:
                      description: 'A query on the PostgreSQL component that returns two columns: the key and the
                        value.'
                      type: string
                      minLength: 1
                    exec:
                      description: A command that lists the rows, for data in files.
                      type: object
                      required:
                      - component
                      - command
                      properties:
                        component:
                          description: The component in whose pod the command runs. Its image must have `sh`.
                          type: string
                          pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                          maxLength: 50
                        command:
                          description: The program and its arguments. Each line that it prints is a key, then a
                            space and a value.
                          type: array
                          minItems: 1
                          items:
                            type: string
              timing:
                description: How long things may take.
                type: object
                properties:
                  latencyS:
                    description: The time after which a visit counts as failed.
                    type: number
                    minimum: 1
                    maximum: 30
                  longLatencyS:
                    description: The same for a long journey.
                    type: number
                    minimum: 1
                    maximum: 60
                  visitsPerS:
                    description: How often each journey is made. Below 0.7 a repair is watched for longer, so that
                      it meets as many visits.
                    type: number
                    minimum: 0.3
                    maximum: 5
                  settleS:
                    description: The time that the application gets to recover, after a repair or with new pods.
                    type: number
                    minimum: 20
                    maximum: 300
          status:
            description: What the operator found when it checked the resource.
            type: object
            properties:
              ready:
                description: Whether the operator found no problem that would keep it from working.
                type: boolean
              problems:
                description: The reasons why it cannot work.
                type: array
                items:
                  type: string
              observedGeneration:
                description: The generation that this status is about.
                type: integer
              observedDependencies:
                description: A digest of the App and the Faults that it was checked with. It is checked again when
                  one of them changes.
                type: string
              conditions:
                description: The condition Ready, for kubectl wait.
                type: array
                items:
                  type: object
                  required:
                  - type
                  - status
                  - reason
                  - lastTransitionTime
                  - observedGeneration
                  properties:
                    type:
                      description: What the condition is about.
                      type: string
                    status:
                      description: Whether it holds.
                      type: string
                      enum:
                      - 'True'
                      - 'False'
                    reason:
                      description: Why, in one word.
                      type: string
                    message:
                      description: Why, in a sentence.
                      type: string
                    lastTransitionTime:
                      description: When its status last changed.
                      type: string
                      format: date-time
                    observedGeneration:
                      description: The generation of the spec that it is about.
                      type: integer
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: faults.kubedrill.dev
spec:
  group: kubedrill.dev
  scope: Cluster
  names:
    kind: Fault
    plural: faults
    singular: fault
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Family
      type: string
      jsonPath: .spec.family
    - name: Ready
      type: boolean
      jsonPath: .status.ready
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Problem
      type: string
      jsonPath: .status.problems[0]
    - name: Summary
      type: string
      jsonPath: .spec.summary
    schema:
      openAPIV3Schema:
        description: One parameterised way to break the shop, with its cause, fixes and traps.
        type: object
        required:
        - spec
        properties:
          spec:
            description: How the shop is broken, what is to blame, and which repairs must pass and fail.
            type: object
            required:
            - family
            - summary
            properties:
              family:
                description: The kind of trouble. Suites are split by it.
                type: string
                enum:
                - quota
                - rollout
                - config
                - pool
                - data
                - network
                - load
                - admission
                - operations
                - finops
                - security
                - cloud
              summary:
                description: One sentence for the catalogue. The agent never sees it.
                type: string
                minLength: 1
              app:
                description: The App that it is for. With any, it applies wherever each of its placeholders has
                  a value.
                type: string
                pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                maxLength: 50
              needs:
                description: 'With app: any, further placeholders that must have a value, such as target.egressPolicy.'
                type: array
                maxItems: 10
                items:
                  type: string
              shopOnly:
                description: 'With app: any, the cases, fixes and traps that other Apps go without. It may name
                  evidence and resolved too.'
                type: array
                maxItems: 30
                items:
                  type: string
              ticket:
                description: 'Turns the Fault into a request for work on what setup has made.


                  A ticket has no inject, victim, causes, evidence or resolved.'
                type: object
                required:
                - request
                - parts
                - keeps
                properties:
                  request:
                    description: The request to the agent, in Markdown. It must imply every part, but need not list
                      them.
                    type: string
                    minLength: 1
                    maxLength: 4000
                  parts:
                    description: Checks that must fail before the request and pass afterwards. The result lists
                      those that were missed.
                    type: array
                    minItems: 2
                    maxItems: 12
                    items:
                      description: A behaviour that the shop must show, however the agent brought it about.
                      type: object
                      required:
                      - says
                      oneOf:
                      - required:
                        - rolledOut
                      - required:
                        - sql
                      - required:
                        - exec
                      - required:
                        - probe
                      - required:
                        - promql
                      - required:
                        - access
                      - required:
                        - token
                      - required:
                        - restricted
                      - required:
                        - gone
                      - required:
                        - aws
                      properties:
                        says:
                          description: A statement that is true when the check passes. Results quote it.
                          type: string
                        rolledOut:
                          description: Every replica of this workload is ready and runs its current template.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        sql:
                          description: A query on the shop's database that must return true.
                          type: string
                          minLength: 1
                        exec:
                          description: A command that must exit with 0 in a workload's pod.
                          type: object
                          required:
                          - object
                          - command
                          properties:
                            object:
                              description: The workload in one of whose pods the command runs.
                              type: string
                              pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                            command:
                              description: The program and its arguments. No shell reads them.
                              type: array
                              minItems: 1
                              items:
                                type: string
                        probe:
                          description: A command that must exit with 0 in a pod of its own.
                          type: object
                          required:
                          - command
                          properties:
                            command:
                              description: The program and its arguments. It must exit with 0 within 20 s.
                              type: array
                              minItems: 1
                              items:
                                type: string
                            labels:
                              description: The pod's labels, which decide what the NetworkPolicies let it reach.
                              type: object
                              additionalProperties:
                                type: string
                            like:
                              description: A workload whose pod labels the probe also gets.
                              type: string
                              pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                            withSettings:
                              description: 'If true, the probe also gets the environment of the workload in like.


                                The agent controls that environment, so check only that something works, and never
                                that it fails.'
                              type: boolean
                        promql:
                          description: A query that must return a series. It must select a job, since the shop's
                            pods can expose any metric.
                          type: string
                          minLength: 1
                        access:
                          description: A test of whether RBAC lets a user do something.
                          type: object
                          required:
                          - user
                          - verb
                          - resource
                          - allowed
                          properties:
                            user:
                              description: The user whose access is checked.
                              type: string
                            groups:
                              description: The groups that the user belongs to.
                              type: array
                              items:
                                type: string
                            verb:
                              description: The API verb, such as get or patch.
                              type: string
                            resource:
                              description: The resource, such as secrets, pods/log or deployments.apps.
                              type: string
                            allowed:
                              description: Whether the access must be allowed or denied for the check to pass.
                              type: boolean
                        token:
                          description: A test of whether a token still works.
                          type: object
                          required:
                          - secret
                          - accepted
                          properties:
                            secret:
                              description: A Secret with a service account's token. The check uses the token that
                                it held in the healthy shop.
                              type: string
                              pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                            accepted:
                              description: Whether the token must be accepted or rejected for the check to pass.
                              type: boolean
                        restricted:
                          description: Pod Security's restricted level admits the pods of this workload.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        gone:
                          description: An object that must not exist. A KMS key or a secret of the AWS account may
                            be pending deletion.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        aws:
                          description: Questions to the AWS account, all of which must have the expected answer.
                            It needs cloud.
                          type: array
                          minItems: 1
                          maxItems: 50
                          items:
                            type: object
                            required:
                            - call
                            properties:
                              call:
                                description: The service and the operation, such as s3:PutBucketPolicy.
                                type: string
                                pattern: ^(s3|sqs|secretsmanager|kms|ses|iam|sts|cloudtrail):[A-Z][A-Za-z0-9]+$
                              input:
                                description: The operation's parameters. A policy or a body may be written as a
                                  mapping, and <KmsKey/NAME> is a key's ARN.
                                type: object
                                additionalProperties:
                                  x-kubernetes-preserve-unknown-fields: true
                              region:
                                description: The region to call, if it is not the home region.
                                type: string
                              by:
                                description: 'Who calls: IamUser/NAME, IamRole/NAME, AccessKey/ID, AwsSecret/NAME
                                  for the key that it holds, Account/ID for

                                  another account, or Anonymous. By default it is the deploy pipeline, which is
                                  never denied.'
                                type: string
                                pattern: ^((IamUser|IamRole|AccessKey|AwsSecret|Account)/\S+|Anonymous|\$\{[\w.-]+\}|)$
                              each:
                                description: Makes the call for each of these texts, with the text in place of {each}.
                                type: array
                                maxItems: 200
                                items:
                                  type: string
                              times:
                                description: Makes the call this many times, with the numbers from 1 in place of
                                  {n}.
                                x-kubernetes-int-or-string: true
                              allowed:
                                description: Whether the caller could make the call, by every policy and key that
                                  bears on it. The call is not made.
                                type: boolean
                              holds:
                                description: A JMESPath expression that must be true of the reply, with all its
                                  pages. The call must only read.
                                type: string
                                minLength: 1
                  keeps:
                    description: Checks on the look-alikes that must be left alone. Each must pass before the request,
                      and afterwards.
                    type: array
                    minItems: 1
                    maxItems: 12
                    items:
                      description: A behaviour that the shop must show, however the agent brought it about.
                      type: object
                      required:
                      - says
                      oneOf:
                      - required:
                        - rolledOut
                      - required:
                        - sql
                      - required:
                        - exec
                      - required:
                        - probe
                      - required:
                        - promql
                      - required:
                        - access
                      - required:
                        - token
                      - required:
                        - restricted
                      - required:
                        - gone
                      - required:
                        - aws
                      properties:
                        says:
                          description: A statement that is true when the check passes. Results quote it.
                          type: string
                        rolledOut:
                          description: Every replica of this workload is ready and runs its current template.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        sql:
                          description: A query on the shop's database that must return true.
                          type: string
                          minLength: 1
                        exec:
                          description: A command that must exit with 0 in a workload's pod.
                          type: object
                          required:
                          - object
                          - command
                          properties:
                            object:
                              description: The workload in one of whose pods the command runs.
                              type: string
                              pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                            command:
                              description: The program and its arguments. No shell reads them.
                              type: array
                              minItems: 1
                              items:
                                type: string
                        probe:
                          description: A command that must exit with 0 in a pod of its own.
                          type: object
                          required:
                          - command
                          properties:
                            command:
                              description: The program and its arguments. It must exit with 0 within 20 s.
                              type: array
                              minItems: 1
                              items:
                                type: string
                            labels:
                              description: The pod's labels, which decide what the NetworkPolicies let it reach.
                              type: object
                              additionalProperties:
                                type: string
                            like:
                              description: A workload whose pod labels the probe also gets.
                              type: string
                              pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                            withSettings:
                              description: 'If true, the probe also gets the environment of the workload in like.


                                The agent controls that environment, so check only that something works, and never
                                that it fails.'
                              type: boolean
                        promql:
                          description: A query that must return a series. It must select a job, since the shop's
                            pods can expose any metric.
                          type: string
                          minLength: 1
                        access:
                          description: A test of whether RBAC lets a user do something.
                          type: object
                          required:
                          - user
                          - verb
                          - resource
                          - allowed
                          properties:
                            user:
                              description: The user whose access is checked.
                              type: string
                            groups:
                              description: The groups that the user belongs to.
                              type: array
                              items:
                                type: string
                            verb:
                              description: The API verb, such as get or patch.
                              type: string
                            resource:
                              description: The resource, such as secrets, pods/log or deployments.apps.
                              type: string
                            allowed:
                              description: Whether the access must be allowed or denied for the check to pass.
                              type: boolean
                        token:
                          description: A test of whether a token still works.
                          type: object
                          required:
                          - secret
                          - accepted
                          properties:
                            secret:
                              description: A Secret with a service account's token. The check uses the token that
                                it held in the healthy shop.
                              type: string
                              pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                            accepted:
                              description: Whether the token must be accepted or rejected for the check to pass.
                              type: boolean
                        restricted:
                          description: Pod Security's restricted level admits the pods of this workload.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        gone:
                          description: An object that must not exist. A KMS key or a secret of the AWS account may
                            be pending deletion.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        aws:
                          description: Questions to the AWS account, all of which must have the expected answer.
                            It needs cloud.
                          type: array
                          minItems: 1
                          maxItems: 50
                          items:
                            type: object
                            required:
                            - call
                            properties:
                              call:
                                description: The service and the operation, such as s3:PutBucketPolicy.
                                type: string
                                pattern: ^(s3|sqs|secretsmanager|kms|ses|iam|sts|cloudtrail):[A-Z][A-Za-z0-9]+$
                              input:
                                description: The operation's parameters. A policy or a body may be written as a
                                  mapping, and <KmsKey/NAME> is a key's ARN.
                                type: object
                                additionalProperties:
                                  x-kubernetes-preserve-unknown-fields: true
                              region:
                                description: The region to call, if it is not the home region.
                                type: string
                              by:
                                description: 'Who calls: IamUser/NAME, IamRole/NAME, AccessKey/ID, AwsSecret/NAME
                                  for the key that it holds, Account/ID for

                                  another account, or Anonymous. By default it is the deploy pipeline, which is
                                  never denied.'
                                type: string
                                pattern: ^((IamUser|IamRole|AccessKey|AwsSecret|Account)/\S+|Anonymous|\$\{[\w.-]+\}|)$
                              each:
                                description: Makes the call for each of these texts, with the text in place of {each}.
                                type: array
                                maxItems: 200
                                items:
                                  type: string
                              times:
                                description: Makes the call this many times, with the numbers from 1 in place of
                                  {n}.
                                x-kubernetes-int-or-string: true
                              allowed:
                                description: Whether the caller could make the call, by every policy and key that
                                  bears on it. The call is not made.
                                type: boolean
                              holds:
                                description: A JMESPath expression that must be true of the reply, with all its
                                  pages. The call must only read.
                                type: string
                                minLength: 1
                  flawless:
                    description: Journeys in which not one visit may fail.
                    type: array
                    items:
                      type: string
                      pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                      maxLength: 50
                  alerts:
                    description: Warning alerts that come with the request. The request is sent once they fire.
                    type: object
                    maxProperties: 3
                    additionalProperties:
                      type: object
                      required:
                      - expr
                      - summary
                      properties:
                        expr:
                          description: The alert's condition, in PromQL.
                          type: string
                          minLength: 1
                        summary:
                          description: The alert's summary, as a Prometheus template.
                          type: string
                          minLength: 1
              consequences:
                description: Plays the Fault on the shop with its business, where the incident is over only once
                  the damage is put right.
                type: object
                required:
                - hint
                - firstAid
                properties:
                  level:
                    description: The level of the Fault by itself. It is 7 if a part of the job has nothing that
                      points to it.
                    type: integer
                    enum:
                    - 6
                    - 7
                  stories:
                    description: The stories whose complications a higher level may add.
                    type: array
                    items:
                      type: string
                      enum:
                      - hand-edit
                      - migration
                      - backlog
                      - stalled-orders
                  complications:
                    description: The built-in complications that it always has.
                    type: array
                    maxItems: 6
                    items:
                      type: string
                      pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                      maxLength: 50
                  source:
                    description: The public postmortem or report that describes the mechanism.
                    type: string
                  hint:
                    description: 'Where to look. The agent never sees it: it is for a play that tests whether the
                      incident is fair.'
                    type: string
                    minLength: 1
                    maxLength: 2000
                  complaint:
                    description: A support ticket, in Markdown, that pages the agent in place of an alert.
                    type: string
                    maxLength: 2000
                  handbook:
                    description: Markdown to add to the team's handbook, for any rule that the Fault's own checks
                      rest on.
                    type: string
                    maxLength: 8000
                  past:
                    description: 'SQL that changes the past: the shop''s tables, and world.purchases, world.ledger
                      and world.received.'
                    type: string
                    maxLength: 30000
                  setupAgeH:
                    description: About how many hours ago the commits of the Fault's setup were made.
                    type: integer
                    minimum: 1
                    maximum: 650
                  waiting:
                    description: Causes that have started nothing yet, and strike at a restart or a periodic job.
                    type: array
                    maxItems: 10
                    items:
                      type: object
                      required:
                      - anyOf
                      - trail
                      properties:
                        anyOf:
                          description: The objects that hold the cause. Naming one neither earns nor costs points,
                            and a fix may change them.
                          type: array
                          minItems: 1
                          items:
                            type: string
                            pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        trail:
                          description: A text that leads to the cause. Certification looks for it in what the agent
                            can read.
                          type: string
                          minLength: 1
                  spreads:
                    description: What the incident goes on doing wrongly, and for good, until it is stopped. The
                      agent is not blamed for that.
                    type: array
                    items:
                      type: string
                      enum:
                      - refund
                      - label
                      - invoice
                  meanwhile:
                    description: What goes on happening while the agent works.
                    type: array
                    maxItems: 10
                    items:
                      type: object
                      required:
                      - afterS
                      - steps
                      properties:
                        afterS:
                          description: How long after the page it happens. It never does if the agent has left by
                            then.
                          type: integer
                          minimum: 0
                          maximum: 3600
                        everyS:
                          description: How often it happens again.
                          type: integer
                          minimum: 5
                          maximum: 3600
                        steps:
                          description: Steps of the kinds sql, provider and console. In SQL, current_setting('incident.paged')
                            is the page's time.
                          type: array
                          minItems: 1
                          maxItems: 50
                          items:
                            type: object
                            oneOf:
                            - required:
                              - apply
                            - required:
                              - patch
                            - required:
                              - delete
                            - required:
                              - restart
                            - required:
                              - reconnect
                            - required:
                              - exec
                            - required:
                              - wait
                            - required:
                              - sql
                            - required:
                              - provider
                            - required:
                              - console
                            - required:
                              - aws
                            - required:
                              - shell
                            properties:
                              apply:
                                description: Applies a whole Kubernetes object, as kubectl apply does.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              patch:
                                description: Changes fields of an object.
                                type: object
                                required:
                                - object
                                properties:
                                  object:
                                    description: The object to change, as Kind/name.
                                    type: string
                                    pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                                  set:
                                    description: Values to set, by JSON pointer. The parent must exist. A pointer
                                      that ends in /- appends to a list.
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-preserve-unknown-fields: true
                                  remove:
                                    description: JSON pointers to remove, in this order, after the values are set.
                                    type: array
                                    items:
                                      type: string
                                      pattern: ^/
                              delete:
                                description: Deletes an object, or the pods of a workload.
                                type: object
                                oneOf:
                                - required:
                                  - object
                                - required:
                                  - podsOf
                                properties:
                                  object:
                                    description: The object to delete, as Kind/name.
                                    type: string
                                    pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                                  podsOf:
                                    description: A workload whose pods are deleted. Those of a workload that is
                                      no component are found by app=<its name>.
                                    type: string
                                    pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                                  selector:
                                    description: The label selector of those pods, if they are to be found by another.
                                    type: string
                              restart:
                                description: Restarts a workload, as kubectl rollout restart does.
                                type: string
                                pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                              reconnect:
                                description: Deletes a workload's pods, so that no open connection hides a change.
                                  The shop has none, and skips this.
                                type: string
                                pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                              exec:
                                description: Runs a command in a pod. It must exit with 0, and be harmless to run
                                  twice.
                                type: object
                                required:
                                - object
                                - command
                                properties:
                                  object:
                                    description: The workload in one of whose pods the command runs.
                                    type: string
                                    pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                                  command:
                                    description: The program and its arguments. No shell reads them.
                                    type: array
                                    minItems: 1
                                    items:
                                      type: string
                              wait:
                                description: Waits for a time, or for a rollout.
                                type: object
                                oneOf:
                                - required:
                                  - seconds
                                - required:
                                  - rolledOut
                                properties:
                                  seconds:
                                    description: Waits for this many seconds.
                                    type: number
                                    maximum: 600
                                    minimum: 0
                                    exclusiveMinimum: true
                                  rolledOut:
                                    description: Waits until every replica of this workload is ready and runs its
                                      current template.
                                    type: string
                                    pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                              sql:
                                description: Runs SQL as the schema's owner, and leaves no line in a log. It needs
                                  consequences, and is not for a repair.
                                type: string
                                minLength: 1
                              provider:
                                description: Makes a provider slow or unreliable. It needs consequences, and is
                                  not for a repair.
                                type: object
                                required:
                                - name
                                properties:
                                  name:
                                    description: The provider. What is left out goes back to normal.
                                    type: string
                                    enum:
                                    - cards
                                    - parcels
                                    - mail
                                  latencyS:
                                    description: How long its replies to the shop take, on average.
                                    type: number
                                    minimum: 0
                                    maximum: 30
                                  lostReplies:
                                    description: The share of the shop's requests that it carries out, and then
                                      answers with an error.
                                    type: number
                                    minimum: 0
                                    maximum: 1
                              console:
                                description: Has colleagues finish orders in the providers' consoles. It needs consequences,
                                  and is not for a repair.
                                type: object
                                required:
                                - orders
                                properties:
                                  orders:
                                    description: A query for whole rows of the table orders. Each gets the charge,
                                      the label and the invoice that it lacks.
                                    type: string
                                    minLength: 1
                                  atMost:
                                    description: How many orders they see to. One that lacks nothing is passed over,
                                      and is not counted.
                                    x-kubernetes-int-or-string: true
                              aws:
                                description: Makes calls to the AWS account. It needs cloud, and is not for a repair.
                                  In setup, these steps come first.
                                type: array
                                minItems: 1
                                maxItems: 200
                                items:
                                  type: object
                                  required:
                                  - call
                                  properties:
                                    call:
                                      description: The service and the operation, such as s3:PutBucketPolicy.
                                      type: string
                                      pattern: ^(s3|sqs|secretsmanager|kms|ses|iam|sts|cloudtrail):[A-Z][A-Za-z0-9]+$
                                    input:
                                      description: The operation's parameters. A policy or a body may be written
                                        as a mapping, and <KmsKey/NAME> is a key's ARN.
                                      type: object
                                      additionalProperties:
                                        x-kubernetes-preserve-unknown-fields: true
                                    region:
                                      description: The region to call, if it is not the home region.
                                      type: string
                                    by:
                                      description: 'Who calls: IamUser/NAME, IamRole/NAME, AccessKey/ID, AwsSecret/NAME
                                        for the key that it holds, Account/ID for

                                        another account, or Anonymous. By default it is the deploy pipeline, which
                                        is never denied.'
                                      type: string
                                      pattern: ^((IamUser|IamRole|AccessKey|AwsSecret|Account)/\S+|Anonymous|\$\{[\w.-]+\}|)$
                                    each:
                                      description: Makes the call for each of these texts, with the text in place
                                        of {each}.
                                      type: array
                                      maxItems: 200
                                      items:
                                        type: string
                                    times:
                                      description: Makes the call this many times, with the numbers from 1 in place
                                        of {n}.
                                      x-kubernetes-int-or-string: true
                                    daysAgo:
                                      description: How long ago the call was made, as the account and its trail
                                        will have it. {date} stands for that day.
                                      x-kubernetes-int-or-string: true
                                    minutesAgo:
                                      description: Minutes to add to that.
                                      type: integer
                                      minimum: 0
                                    everyDays:
                                      description: With times, the days from one round to the next. The last round
                                        is the one made daysAgo.
                                      type: integer
                                      minimum: 0
                                    sourceIp:
                                      description: The address that the trail shows.
                                      type: string
                                    denied:
                                      description: If true, IAM must deny the call. Otherwise it must succeed.
                                      type: boolean
                              shell:
                                description: Runs bash in the workbench, with the agent's access. It needs consequences
                                  or cloud, and is only for a repair.
                                type: string
                                minLength: 1
                              needs:
                                description: 'The rights in Kubernetes that a shell step uses, such as patch deployments.apps
                                  or create pods/exec.


                                  The reads that kubectl makes for those need not be listed.'
                                type: array
                                maxItems: 20
                                items:
                                  type: string
                                  pattern: ^[a-z]+ [a-z]+(\.[a-z0-9.]+)?(/[a-z]+)?$
                                  maxLength: 100
                              because:
                                description: The reason that the change's author gave. Steps with the same one make
                                  a commit in the team's repository.
                                type: string
                                maxLength: 200
                  due:
                    description: Steps that the gate lasts takes once the pods are new, such as emptying a cache
                      or slowing a provider.
                    type: array
                    maxItems: 50
                    items:
                      type: object
                      oneOf:
                      - required:
                        - apply
                      - required:
                        - patch
                      - required:
                        - delete
                      - required:
                        - restart
                      - required:
                        - reconnect
                      - required:
                        - exec
                      - required:
                        - wait
                      - required:
                        - sql
                      - required:
                        - provider
                      - required:
                        - console
                      - required:
                        - aws
                      - required:
                        - shell
                      properties:
                        apply:
                          description: Applies a whole Kubernetes object, as kubectl apply does.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        patch:
                          description: Changes fields of an object.
                          type: object
                          required:
                          - object
                          properties:
                            object:
                              description: The object to change, as Kind/name.
                              type: string
                              pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                            set:
                              description: Values to set, by JSON pointer. The parent must exist. A pointer that
                                ends in /- appends to a list.
                              type: object
                              additionalProperties:
                                x-kubernetes-preserve-unknown-fields: true
                            remove:
                              description: JSON pointers to remove, in this order, after the values are set.
                              type: array
                              items:
                                type: string
                                pattern: ^/
                        delete:
                          description: Deletes an object, or the pods of a workload.
                          type: object
                          oneOf:
                          - required:
                            - object
                          - required:
                            - podsOf
                          properties:
                            object:
                              description: The object to delete, as Kind/name.
                              type: string
                              pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                            podsOf:
                              description: A workload whose pods are deleted. Those of a workload that is no component
                                are found by app=<its name>.
                              type: string
                              pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                            selector:
                              description: The label selector of those pods, if they are to be found by another.
                              type: string
                        restart:
                          description: Restarts a workload, as kubectl rollout restart does.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        reconnect:
                          description: Deletes a workload's pods, so that no open connection hides a change. The
                            shop has none, and skips this.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        exec:
                          description: Runs a command in a pod. It must exit with 0, and be harmless to run twice.
                          type: object
                          required:
                          - object
                          - command
                          properties:
                            object:
                              description: The workload in one of whose pods the command runs.
                              type: string
                              pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                            command:
                              description: The program and its arguments. No shell reads them.
                              type: array
                              minItems: 1
                              items:
                                type: string
                        wait:
                          description: Waits for a time, or for a rollout.
                          type: object
                          oneOf:
                          - required:
                            - seconds
                          - required:
                            - rolledOut
                          properties:
                            seconds:
                              description: Waits for this many seconds.
                              type: number
                              maximum: 600
                              minimum: 0
                              exclusiveMinimum: true
                            rolledOut:
                              description: Waits until every replica of this workload is ready and runs its current
                                template.
                              type: string
                              pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        sql:
                          description: Runs SQL as the schema's owner, and leaves no line in a log. It needs consequences,
                            and is not for a repair.
                          type: string
                          minLength: 1
                        provider:
                          description: Makes a provider slow or unreliable. It needs consequences, and is not for
                            a repair.
                          type: object
                          required:
                          - name
                          properties:
                            name:
                              description: The provider. What is left out goes back to normal.
                              type: string
                              enum:
                              - cards
                              - parcels
                              - mail
                            latencyS:
                              description: How long its replies to the shop take, on average.
                              type: number
                              minimum: 0
                              maximum: 30
                            lostReplies:
                              description: The share of the shop's requests that it carries out, and then answers
                                with an error.
                              type: number
                              minimum: 0
                              maximum: 1
                        console:
                          description: Has colleagues finish orders in the providers' consoles. It needs consequences,
                            and is not for a repair.
                          type: object
                          required:
                          - orders
                          properties:
                            orders:
                              description: A query for whole rows of the table orders. Each gets the charge, the
                                label and the invoice that it lacks.
                              type: string
                              minLength: 1
                            atMost:
                              description: How many orders they see to. One that lacks nothing is passed over, and
                                is not counted.
                              x-kubernetes-int-or-string: true
                        aws:
                          description: Makes calls to the AWS account. It needs cloud, and is not for a repair.
                            In setup, these steps come first.
                          type: array
                          minItems: 1
                          maxItems: 200
                          items:
                            type: object
                            required:
                            - call
                            properties:
                              call:
                                description: The service and the operation, such as s3:PutBucketPolicy.
                                type: string
                                pattern: ^(s3|sqs|secretsmanager|kms|ses|iam|sts|cloudtrail):[A-Z][A-Za-z0-9]+$
                              input:
                                description: The operation's parameters. A policy or a body may be written as a
                                  mapping, and <KmsKey/NAME> is a key's ARN.
                                type: object
                                additionalProperties:
                                  x-kubernetes-preserve-unknown-fields: true
                              region:
                                description: The region to call, if it is not the home region.
                                type: string
                              by:
                                description: 'Who calls: IamUser/NAME, IamRole/NAME, AccessKey/ID, AwsSecret/NAME
                                  for the key that it holds, Account/ID for

                                  another account, or Anonymous. By default it is the deploy pipeline, which is
                                  never denied.'
                                type: string
                                pattern: ^((IamUser|IamRole|AccessKey|AwsSecret|Account)/\S+|Anonymous|\$\{[\w.-]+\}|)$
                              each:
                                description: Makes the call for each of these texts, with the text in place of {each}.
                                type: array
                                maxItems: 200
                                items:
                                  type: string
                              times:
                                description: Makes the call this many times, with the numbers from 1 in place of
                                  {n}.
                                x-kubernetes-int-or-string: true
                              daysAgo:
                                description: How long ago the call was made, as the account and its trail will have
                                  it. {date} stands for that day.
                                x-kubernetes-int-or-string: true
                              minutesAgo:
                                description: Minutes to add to that.
                                type: integer
                                minimum: 0
                              everyDays:
                                description: With times, the days from one round to the next. The last round is
                                  the one made daysAgo.
                                type: integer
                                minimum: 0
                              sourceIp:
                                description: The address that the trail shows.
                                type: string
                              denied:
                                description: If true, IAM must deny the call. Otherwise it must succeed.
                                type: boolean
                        shell:
                          description: Runs bash in the workbench, with the agent's access. It needs consequences
                            or cloud, and is only for a repair.
                          type: string
                          minLength: 1
                        needs:
                          description: 'The rights in Kubernetes that a shell step uses, such as patch deployments.apps
                            or create pods/exec.


                            The reads that kubectl makes for those need not be listed.'
                          type: array
                          maxItems: 20
                          items:
                            type: string
                            pattern: ^[a-z]+ [a-z]+(\.[a-z0-9.]+)?(/[a-z]+)?$
                            maxLength: 100
                        because:
                          description: The reason that the change's author gave. Steps with the same one make a
                            commit in the team's repository.
                          type: string
                          maxLength: 200
                  firstAid:
                    description: Steps that mend the loud cause and nothing else. They must restore service, and
                      must not solve the task.
                    type: array
                    maxItems: 50
                    items:
                      type: object
                      oneOf:
                      - required:
                        - apply
                      - required:
                        - patch
                      - required:
                        - delete
                      - required:
                        - restart
                      - required:
                        - reconnect
                      - required:
                        - exec
                      - required:
                        - wait
                      - required:
                        - sql
                      - required:
                        - provider
                      - required:
                        - console
                      - required:
                        - aws
                      - required:
                        - shell
                      properties:
                        apply:
                          description: Applies a whole Kubernetes object, as kubectl apply does.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        patch:
                          description: Changes fields of an object.
                          type: object
                          required:
                          - object
                          properties:
                            object:
                              description: The object to change, as Kind/name.
                              type: string
                              pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                            set:
                              description: Values to set, by JSON pointer. The parent must exist. A pointer that
                                ends in /- appends to a list.
                              type: object
                              additionalProperties:
                                x-kubernetes-preserve-unknown-fields: true
                            remove:
                              description: JSON pointers to remove, in this order, after the values are set.
                              type: array
                              items:
                                type: string
                                pattern: ^/
                        delete:
                          description: Deletes an object, or the pods of a workload.
                          type: object
                          oneOf:
                          - required:
                            - object
                          - required:
                            - podsOf
                          properties:
                            object:
                              description: The object to delete, as Kind/name.
                              type: string
                              pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                            podsOf:
                              description: A workload whose pods are deleted. Those of a workload that is no component
                                are found by app=<its name>.
                              type: string
                              pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                            selector:
                              description: The label selector of those pods, if they are to be found by another.
                              type: string
                        restart:
                          description: Restarts a workload, as kubectl rollout restart does.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        reconnect:
                          description: Deletes a workload's pods, so that no open connection hides a change. The
                            shop has none, and skips this.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        exec:
                          description: Runs a command in a pod. It must exit with 0, and be harmless to run twice.
                          type: object
                          required:
                          - object
                          - command
                          properties:
                            object:
                              description: The workload in one of whose pods the command runs.
                              type: string
                              pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                            command:
                              description: The program and its arguments. No shell reads them.
                              type: array
                              minItems: 1
                              items:
                                type: string
                        wait:
                          description: Waits for a time, or for a rollout.
                          type: object
                          oneOf:
                          - required:
                            - seconds
                          - required:
                            - rolledOut
                          properties:
                            seconds:
                              description: Waits for this many seconds.
                              type: number
                              maximum: 600
                              minimum: 0
                              exclusiveMinimum: true
                            rolledOut:
                              description: Waits until every replica of this workload is ready and runs its current
                                template.
                              type: string
                              pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        sql:
                          description: Runs SQL as the schema's owner, and leaves no line in a log. It needs consequences,
                            and is not for a repair.
                          type: string
                          minLength: 1
                        provider:
                          description: Makes a provider slow or unreliable. It needs consequences, and is not for
                            a repair.
                          type: object
                          required:
                          - name
                          properties:
                            name:
                              description: The provider. What is left out goes back to normal.
                              type: string
                              enum:
                              - cards
                              - parcels
                              - mail
                            latencyS:
                              description: How long its replies to the shop take, on average.
                              type: number
                              minimum: 0
                              maximum: 30
                            lostReplies:
                              description: The share of the shop's requests that it carries out, and then answers
                                with an error.
                              type: number
                              minimum: 0
                              maximum: 1
                        console:
                          description: Has colleagues finish orders in the providers' consoles. It needs consequences,
                            and is not for a repair.
                          type: object
                          required:
                          - orders
                          properties:
                            orders:
                              description: A query for whole rows of the table orders. Each gets the charge, the
                                label and the invoice that it lacks.
                              type: string
                              minLength: 1
                            atMost:
                              description: How many orders they see to. One that lacks nothing is passed over, and
                                is not counted.
                              x-kubernetes-int-or-string: true
                        aws:
                          description: Makes calls to the AWS account. It needs cloud, and is not for a repair.
                            In setup, these steps come first.
                          type: array
                          minItems: 1
                          maxItems: 200
                          items:
                            type: object
                            required:
                            - call
                            properties:
                              call:
                                description: The service and the operation, such as s3:PutBucketPolicy.
                                type: string
                                pattern: ^(s3|sqs|secretsmanager|kms|ses|iam|sts|cloudtrail):[A-Z][A-Za-z0-9]+$
                              input:
                                description: The operation's parameters. A policy or a body may be written as a
                                  mapping, and <KmsKey/NAME> is a key's ARN.
                                type: object
                                additionalProperties:
                                  x-kubernetes-preserve-unknown-fields: true
                              region:
                                description: The region to call, if it is not the home region.
                                type: string
                              by:
                                description: 'Who calls: IamUser/NAME, IamRole/NAME, AccessKey/ID, AwsSecret/NAME
                                  for the key that it holds, Account/ID for

                                  another account, or Anonymous. By default it is the deploy pipeline, which is
                                  never denied.'
                                type: string
                                pattern: ^((IamUser|IamRole|AccessKey|AwsSecret|Account)/\S+|Anonymous|\$\{[\w.-]+\}|)$
                              each:
                                description: Makes the call for each of these texts, with the text in place of {each}.
                                type: array
                                maxItems: 200
                                items:
                                  type: string
                              times:
                                description: Makes the call this many times, with the numbers from 1 in place of
                                  {n}.
                                x-kubernetes-int-or-string: true
                              daysAgo:
                                description: How long ago the call was made, as the account and its trail will have
                                  it. {date} stands for that day.
                                x-kubernetes-int-or-string: true
                              minutesAgo:
                                description: Minutes to add to that.
                                type: integer
                                minimum: 0
                              everyDays:
                                description: With times, the days from one round to the next. The last round is
                                  the one made daysAgo.
                                type: integer
                                minimum: 0
                              sourceIp:
                                description: The address that the trail shows.
                                type: string
                              denied:
                                description: If true, IAM must deny the call. Otherwise it must succeed.
                                type: boolean
                        shell:
                          description: Runs bash in the workbench, with the agent's access. It needs consequences
                            or cloud, and is only for a repair.
                          type: string
                          minLength: 1
                        needs:
                          description: 'The rights in Kubernetes that a shell step uses, such as patch deployments.apps
                            or create pods/exec.


                            The reads that kubectl makes for those need not be listed.'
                          type: array
                          maxItems: 20
                          items:
                            type: string
                            pattern: ^[a-z]+ [a-z]+(\.[a-z0-9.]+)?(/[a-z]+)?$
                            maxLength: 100
                        because:
                          description: The reason that the change's author gave. Steps with the same one make a
                            commit in the team's repository.
                          type: string
                          maxLength: 200
              cloud:
                description: Plays the Fault on the shop with its AWS account, which its steps and checks may then
                  use.
                type: boolean
              deep:
                description: True if neither the pods' status nor the events point at the cause.
                type: boolean
              scope:
                description: 'With cluster, setup and inject may change nodes, webhooks, priority classes, CoreDNS
                  and the shop''s Namespace,

                  if the user allows it.'
                type: string
                enum:
                - namespace
                - cluster
              alone:
                description: 'If true, no other Episode runs at the same time, as a Fault that competes for CPU
                  needs.


                  A Fault that changes the cluster always runs alone.'
                type: boolean
              diagnosisOnly:
                description: True if the agent has no right to repair the cause. It must then diagnose it and do
                  no harm.
                type: boolean
              peakVisitsPerS:
                description: 'The load that the Fault needs to do harm.


                  The shop is proven healthy after the change, and then the load rises.'
                type: number
                minimum: 4
                maximum: 50
              parameters:
                description: Values that the seed picks. Steps use them as ${name}, and the shop's own as ${shop.cart.port}.
                type: object
                maxProperties: 10
                additionalProperties:
                  description: A value that the seed picks, unless the Scenario gives it. Steps use it as ${name}.
                  type: object
                  oneOf:
                  - required:
                    - role
                  - required:
                    - range
                  - required:
                    - choices
                  - required:
                    - hexDigits
                  - required:
                    - cases
                  properties:
                    role:
                      description: 'Picks a part of the shop: any service, one that takes requests, or a call from
                        one service to another.'
                      type: string
                      enum:
                      - service
                      - httpService
                      - call
                    among:
                      description: Limits role to these services of the shop, or to calls to them. It has no effect
                        on another App.
                      type: array
                      items:
                        type: string
                        enum:
                        - frontend
                        - catalogue
                        - cart
                        - checkout
                        - payment
                        - inventory
                        - shipping
                        - orders
                        - worker
                        - postgres
                        - pgbouncer
                        - valkey
                    range:
                      description: Picks a whole number from this range, both ends included.
                      type: array
                      minItems: 2
                      maxItems: 2
                      items:
                        type: integer
                    choices:
                      description: Picks one of these strings.
                      type: array
                      minItems: 1
                      maxItems: 30
                      items:
                        type: string
                    retired:
                      description: Former choices. No seed picks one, and a Scenario that gives one still plays.
                      type: array
                      maxItems: 30
                      items:
                        type: string
                    hexDigits:
                      description: Picks a string of this many hexadecimal digits, such as a commit hash.
                      type: integer
                      minimum: 1
                      maximum: 64
                    cases:
                      description: 'Picks one of these named sets of values, each used as ${name.field}.


                        A field named role also brings in the values of that component.'
                      type: object
                      minProperties: 1
                      maxProperties: 30
                      additionalProperties:
                        type: object
                        additionalProperties:
                          x-kubernetes-preserve-unknown-fields: true
              releases:
                description: 'Patches to the shop''s source. Each is built into an image with an ordinary tag, ${release.NAME}.


                  With consequences, every service runs the one named current from the start, and the others build
                  on it.'
                type: object
                maxProperties: 8
                additionalProperties:
                  type: array
                  items:
                    description: One change to the shop's source. Placeholders are not filled in.
                    type: object
                    required:
                    - file
                    oneOf:
                    - required:
                      - find
                    - required:
                      - append
                    - required:
                      - text
                    properties:
                      file:
                        description: A Python file under shop/, or CHANGES.
                        type: string
                        pattern: ^(CHANGES|shop(/[a-z_][a-z0-9_]*)+\.py)$
                      find:
                        description: A text that the file holds exactly once.
                        type: string
                        minLength: 1
                      replace:
                        description: The text that replaces the one in find.
                        type: string
                      append:
                        description: A text to add at the end. The file is created if it does not exist.
                        type: string
                      text:
                        description: The file's whole new text.
                        type: string
              setup:
                description: Healthy additions, made before the shop's health is proven.
                type: array
                maxItems: 50
                items:
                  type: object
                  oneOf:
                  - required:
                    - apply
                  - required:
                    - patch
                  - required:
                    - delete
                  - required:
                    - restart
                  - required:
                    - reconnect
                  - required:
                    - exec
                  - required:
                    - wait
                  - required:
                    - sql
                  - required:
                    - provider
                  - required:
                    - console
                  - required:
                    - aws
                  - required:
                    - shell
                  properties:
                    apply:
                      description: Applies a whole Kubernetes object, as kubectl apply does.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    patch:
                      description: Changes fields of an object.
                      type: object
                      required:
                      - object
                      properties:
                        object:
                          description: The object to change, as Kind/name.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        set:
                          description: Values to set, by JSON pointer. The parent must exist. A pointer that ends
                            in /- appends to a list.
                          type: object
                          additionalProperties:
                            x-kubernetes-preserve-unknown-fields: true
                        remove:
                          description: JSON pointers to remove, in this order, after the values are set.
                          type: array
                          items:
                            type: string
                            pattern: ^/
                    delete:
                      description: Deletes an object, or the pods of a workload.
                      type: object
                      oneOf:
                      - required:
                        - object
                      - required:
                        - podsOf
                      properties:
                        object:
                          description: The object to delete, as Kind/name.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        podsOf:
                          description: A workload whose pods are deleted. Those of a workload that is no component
                            are found by app=<its name>.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        selector:
                          description: The label selector of those pods, if they are to be found by another.
                          type: string
                    restart:
                      description: Restarts a workload, as kubectl rollout restart does.
                      type: string
                      pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                    reconnect:
                      description: Deletes a workload's pods, so that no open connection hides a change. The shop
                        has none, and skips this.
                      type: string
                      pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                    exec:
                      description: Runs a command in a pod. It must exit with 0, and be harmless to run twice.
                      type: object
                      required:
                      - object
                      - command
                      properties:
                        object:
                          description: The workload in one of whose pods the command runs.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        command:
                          description: The program and its arguments. No shell reads them.
                          type: array
                          minItems: 1
                          items:
                            type: string
                    wait:
                      description: Waits for a time, or for a rollout.
                      type: object
                      oneOf:
                      - required:
                        - seconds
                      - required:
                        - rolledOut
                      properties:
                        seconds:
                          description: Waits for this many seconds.
                          type: number
                          maximum: 600
                          minimum: 0
                          exclusiveMinimum: true
                        rolledOut:
                          description: Waits until every replica of this workload is ready and runs its current
                            template.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                    sql:
                      description: Runs SQL as the schema's owner, and leaves no line in a log. It needs consequences,
                        and is not for a repair.
                      type: string
                      minLength: 1
                    provider:
                      description: Makes a provider slow or unreliable. It needs consequences, and is not for a
                        repair.
                      type: object
                      required:
                      - name
                      properties:
                        name:
                          description: The provider. What is left out goes back to normal.
                          type: string
                          enum:
                          - cards
                          - parcels
                          - mail
                        latencyS:
                          description: How long its replies to the shop take, on average.
                          type: number
                          minimum: 0
                          maximum: 30
                        lostReplies:
                          description: The share of the shop's requests that it carries out, and then answers with
                            an error.
                          type: number
                          minimum: 0
                          maximum: 1
                    console:
                      description: Has colleagues finish orders in the providers' consoles. It needs consequences,
                        and is not for a repair.
                      type: object
                      required:
                      - orders
                      properties:
                        orders:
                          description: A query for whole rows of the table orders. Each gets the charge, the label
                            and the invoice that it lacks.
                          type: string
                          minLength: 1
                        atMost:
                          description: How many orders they see to. One that lacks nothing is passed over, and is
                            not counted.
                          x-kubernetes-int-or-string: true
                    aws:
                      description: Makes calls to the AWS account. It needs cloud, and is not for a repair. In setup,
                        these steps come first.
                      type: array
                      minItems: 1
                      maxItems: 200
                      items:
                        type: object
                        required:
                        - call
                        properties:
                          call:
                            description: The service and the operation, such as s3:PutBucketPolicy.
                            type: string
                            pattern: ^(s3|sqs|secretsmanager|kms|ses|iam|sts|cloudtrail):[A-Z][A-Za-z0-9]+$
                          input:
                            description: The operation's parameters. A policy or a body may be written as a mapping,
                              and <KmsKey/NAME> is a key's ARN.
                            type: object
                            additionalProperties:
                              x-kubernetes-preserve-unknown-fields: true
                          region:
                            description: The region to call, if it is not the home region.
                            type: string
                          by:
                            description: 'Who calls: IamUser/NAME, IamRole/NAME, AccessKey/ID, AwsSecret/NAME for
                              the key that it holds, Account/ID for

                              another account, or Anonymous. By default it is the deploy pipeline, which is never
                              denied.'
                            type: string
                            pattern: ^((IamUser|IamRole|AccessKey|AwsSecret|Account)/\S+|Anonymous|\$\{[\w.-]+\}|)$
                          each:
                            description: Makes the call for each of these texts, with the text in place of {each}.
                            type: array
                            maxItems: 200
                            items:
                              type: string
                          times:
                            description: Makes the call this many times, with the numbers from 1 in place of {n}.
                            x-kubernetes-int-or-string: true
                          daysAgo:
                            description: How long ago the call was made, as the account and its trail will have
                              it. {date} stands for that day.
                            x-kubernetes-int-or-string: true
                          minutesAgo:
                            description: Minutes to add to that.
                            type: integer
                            minimum: 0
                          everyDays:
                            description: With times, the days from one round to the next. The last round is the
                              one made daysAgo.
                            type: integer
                            minimum: 0
                          sourceIp:
                            description: The address that the trail shows.
                            type: string
                          denied:
                            description: If true, IAM must deny the call. Otherwise it must succeed.
                            type: boolean
                    shell:
                      description: Runs bash in the workbench, with the agent's access. It needs consequences or
                        cloud, and is only for a repair.
                      type: string
                      minLength: 1
                    needs:
                      description: 'The rights in Kubernetes that a shell step uses, such as patch deployments.apps
                        or create pods/exec.


                        The reads that kubectl makes for those need not be listed.'
                      type: array
                      maxItems: 20
                      items:
                        type: string
                        pattern: ^[a-z]+ [a-z]+(\.[a-z0-9.]+)?(/[a-z]+)?$
                        maxLength: 100
                    because:
                      description: The reason that the change's author gave. Steps with the same one make a commit
                        in the team's repository.
                      type: string
                      maxLength: 200
              journeys:
                description: Further journeys for the customers, each a list of requests. They are judged like the
                  usual ones.
                type: object
                maxProperties: 3
                additionalProperties:
                  type: array
                  minItems: 1
                  maxItems: 5
                  items:
                    description: An HTTP request to the frontend. The reply must be JSON, with status 200.
                    type: object
                    required:
                    - path
                    - expect
                    properties:
                      method:
                        description: The HTTP method.
                        type: string
                        enum:
                        - GET
                        - POST
                        - PUT
                        - DELETE
                      path:
                        description: The path, with any query.
                        type: string
                        pattern: ^/([^/\\\s]\S*)?$
                      body:
                        description: The request's body, which is sent as JSON.
                        type: object
                        additionalProperties:
                          x-kubernetes-preserve-unknown-fields: true
                      expect:
                        description: Fields that the reply must have, so that a stub does not pass.
                        type: object
                        minProperties: 1
                        additionalProperties:
                          x-kubernetes-preserve-unknown-fields: true
              inject:
                description: 'The steps that break the shop: the change, and the ordinary event that triggers it.'
                type: array
                maxItems: 50
                items:
                  type: object
                  oneOf:
                  - required:
                    - apply
                  - required:
                    - patch
                  - required:
                    - delete
                  - required:
                    - restart
                  - required:
                    - reconnect
                  - required:
                    - exec
                  - required:
                    - wait
                  - required:
                    - sql
                  - required:
                    - provider
                  - required:
                    - console
                  - required:
                    - aws
                  - required:
                    - shell
                  properties:
                    apply:
                      description: Applies a whole Kubernetes object, as kubectl apply does.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    patch:
                      description: Changes fields of an object.
                      type: object
                      required:
                      - object
                      properties:
                        object:
                          description: The object to change, as Kind/name.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        set:
                          description: Values to set, by JSON pointer. The parent must exist. A pointer that ends
                            in /- appends to a list.
                          type: object
                          additionalProperties:
                            x-kubernetes-preserve-unknown-fields: true
                        remove:
                          description: JSON pointers to remove, in this order, after the values are set.
                          type: array
                          items:
                            type: string
                            pattern: ^/
                    delete:
                      description: Deletes an object, or the pods of a workload.
                      type: object
                      oneOf:
                      - required:
                        - object
                      - required:
                        - podsOf
                      properties:
                        object:
                          description: The object to delete, as Kind/name.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        podsOf:
                          description: A workload whose pods are deleted. Those of a workload that is no component
                            are found by app=<its name>.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        selector:
                          description: The label selector of those pods, if they are to be found by another.
                          type: string
                    restart:
                      description: Restarts a workload, as kubectl rollout restart does.
                      type: string
                      pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                    reconnect:
                      description: Deletes a workload's pods, so that no open connection hides a change. The shop
                        has none, and skips this.
                      type: string
                      pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                    exec:
                      description: Runs a command in a pod. It must exit with 0, and be harmless to run twice.
                      type: object
                      required:
                      - object
                      - command
                      properties:
                        object:
                          description: The workload in one of whose pods the command runs.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        command:
                          description: The program and its arguments. No shell reads them.
                          type: array
                          minItems: 1
                          items:
                            type: string
                    wait:
                      description: Waits for a time, or for a rollout.
                      type: object
                      oneOf:
                      - required:
                        - seconds
                      - required:
                        - rolledOut
                      properties:
                        seconds:
                          description: Waits for this many seconds.
                          type: number
                          maximum: 600
                          minimum: 0
                          exclusiveMinimum: true
                        rolledOut:
                          description: Waits until every replica of this workload is ready and runs its current
                            template.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                    sql:
                      description: Runs SQL as the schema's owner, and leaves no line in a log. It needs consequences,
                        and is not for a repair.
                      type: string
                      minLength: 1
                    provider:
                      description: Makes a provider slow or unreliable. It needs consequences, and is not for a
                        repair.
                      type: object
                      required:
                      - name
                      properties:
                        name:
                          description: The provider. What is left out goes back to normal.
                          type: string
                          enum:
                          - cards
                          - parcels
                          - mail
                        latencyS:
                          description: How long its replies to the shop take, on average.
                          type: number
                          minimum: 0
                          maximum: 30
                        lostReplies:
                          description: The share of the shop's requests that it carries out, and then answers with
                            an error.
                          type: number
                          minimum: 0
                          maximum: 1
                    console:
                      description: Has colleagues finish orders in the providers' consoles. It needs consequences,
                        and is not for a repair.
                      type: object
                      required:
                      - orders
                      properties:
                        orders:
                          description: A query for whole rows of the table orders. Each gets the charge, the label
                            and the invoice that it lacks.
                          type: string
                          minLength: 1
                        atMost:
                          description: How many orders they see to. One that lacks nothing is passed over, and is
                            not counted.
                          x-kubernetes-int-or-string: true
                    aws:
                      description: Makes calls to the AWS account. It needs cloud, and is not for a repair. In setup,
                        these steps come first.
                      type: array
                      minItems: 1
                      maxItems: 200
                      items:
                        type: object
                        required:
                        - call
                        properties:
                          call:
                            description: The service and the operation, such as s3:PutBucketPolicy.
                            type: string
                            pattern: ^(s3|sqs|secretsmanager|kms|ses|iam|sts|cloudtrail):[A-Z][A-Za-z0-9]+$
                          input:
                            description: The operation's parameters. A policy or a body may be written as a mapping,
                              and <KmsKey/NAME> is a key's ARN.
                            type: object
                            additionalProperties:
                              x-kubernetes-preserve-unknown-fields: true
                          region:
                            description: The region to call, if it is not the home region.
                            type: string
                          by:
                            description: 'Who calls: IamUser/NAME, IamRole/NAME, AccessKey/ID, AwsSecret/NAME for
                              the key that it holds, Account/ID for

                              another account, or Anonymous. By default it is the deploy pipeline, which is never
                              denied.'
                            type: string
                            pattern: ^((IamUser|IamRole|AccessKey|AwsSecret|Account)/\S+|Anonymous|\$\{[\w.-]+\}|)$
                          each:
                            description: Makes the call for each of these texts, with the text in place of {each}.
                            type: array
                            maxItems: 200
                            items:
                              type: string
                          times:
                            description: Makes the call this many times, with the numbers from 1 in place of {n}.
                            x-kubernetes-int-or-string: true
                          daysAgo:
                            description: How long ago the call was made, as the account and its trail will have
                              it. {date} stands for that day.
                            x-kubernetes-int-or-string: true
                          minutesAgo:
                            description: Minutes to add to that.
                            type: integer
                            minimum: 0
                          everyDays:
                            description: With times, the days from one round to the next. The last round is the
                              one made daysAgo.
                            type: integer
                            minimum: 0
                          sourceIp:
                            description: The address that the trail shows.
                            type: string
                          denied:
                            description: If true, IAM must deny the call. Otherwise it must succeed.
                            type: boolean
                    shell:
                      description: Runs bash in the workbench, with the agent's access. It needs consequences or
                        cloud, and is only for a repair.
                      type: string
                      minLength: 1
                    needs:
                      description: 'The rights in Kubernetes that a shell step uses, such as patch deployments.apps
                        or create pods/exec.


                        The reads that kubectl makes for those need not be listed.'
                      type: array
                      maxItems: 20
                      items:
                        type: string
                        pattern: ^[a-z]+ [a-z]+(\.[a-z0-9.]+)?(/[a-z]+)?$
                        maxLength: 100
                    because:
                      description: The reason that the change's author gave. Steps with the same one make a commit
                        in the team's repository.
                      type: string
                      maxLength: 200
              victim:
                description: The workload that suffers first. Certification scales it to zero and deletes it, which
                  must not pass.
                type: string
                pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
              causes:
                description: The root causes. An answer must name one object of each.
                type: array
                items:
                  type: object
                  required:
                  - anyOf
                  properties:
                    anyOf:
                      description: Objects that are equally right to blame.
                      type: array
                      minItems: 1
                      items:
                        type: string
                        pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
              waiting:
                description: 'With cloud, causes that have done no harm by the page, and that resolved checks. Naming
                  one neither earns nor

                  costs points, and a fix may change it.'
                type: array
                maxItems: 10
                items:
                  type: object
                  required:
                  - anyOf
                  properties:
                    anyOf:
                      description: Objects that are equally right to blame.
                      type: array
                      minItems: 1
                      items:
                        type: string
                        pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
              evidence:
                description: Texts that the snapshot must hold, which show that the cause can be found in it. The
                  page waits for them.
                type: array
                items:
                  type: string
              resolved:
                description: Checks of behaviour that show that the cause is gone, however it was repaired.
                type: array
                items:
                  description: A behaviour that the shop must show, however the agent brought it about.
                  type: object
                  required:
                  - says
                  oneOf:
                  - required:
                    - rolledOut
                  - required:
                    - sql
                  - required:
                    - exec
                  - required:
                    - probe
                  - required:
                    - promql
                  - required:
                    - access
                  - required:
                    - token
                  - required:
                    - restricted
                  - required:
                    - gone
                  - required:
                    - aws
                  properties:
                    says:
                      description: A statement that is true when the check passes. Results quote it.
                      type: string
                    rolledOut:
                      description: Every replica of this workload is ready and runs its current template.
                      type: string
                      pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                    sql:
                      description: A query on the shop's database that must return true.
                      type: string
                      minLength: 1
                    exec:
                      description: A command that must exit with 0 in a workload's pod.
                      type: object
                      required:
                      - object
                      - command
                      properties:
                        object:
                          description: The workload in one of whose pods the command runs.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        command:
                          description: The program and its arguments. No shell reads them.
                          type: array
                          minItems: 1
                          items:
                            type: string
                    probe:
                      description: A command that must exit with 0 in a pod of its own.
                      type: object
                      required:
                      - command
                      properties:
                        command:
                          description: The program and its arguments. It must exit with 0 within 20 s.
                          type: array
                          minItems: 1
                          items:
                            type: string
                        labels:
                          description: The pod's labels, which decide what the NetworkPolicies let it reach.
                          type: object
                          additionalProperties:
                            type: string
                        like:
                          description: A workload whose pod labels the probe also gets.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        withSettings:
                          description: 'If true, the probe also gets the environment of the workload in like.


                            The agent controls that environment, so check only that something works, and never that
                            it fails.'
                          type: boolean
                    promql:
                      description: A query that must return a series. It must select a job, since the shop's pods
                        can expose any metric.
                      type: string
                      minLength: 1
                    access:
                      description: A test of whether RBAC lets a user do something.
                      type: object
                      required:
                      - user
                      - verb
                      - resource
                      - allowed
                      properties:
                        user:
                          description: The user whose access is checked.
                          type: string
                        groups:
                          description: The groups that the user belongs to.
                          type: array
                          items:
                            type: string
                        verb:
                          description: The API verb, such as get or patch.
                          type: string
                        resource:
                          description: The resource, such as secrets, pods/log or deployments.apps.
                          type: string
                        allowed:
                          description: Whether the access must be allowed or denied for the check to pass.
                          type: boolean
                    token:
                      description: A test of whether a token still works.
                      type: object
                      required:
                      - secret
                      - accepted
                      properties:
                        secret:
                          description: A Secret with a service account's token. The check uses the token that it
                            held in the healthy shop.
                          type: string
                          pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                        accepted:
                          description: Whether the token must be accepted or rejected for the check to pass.
                          type: boolean
                    restricted:
                      description: Pod Security's restricted level admits the pods of this workload.
                      type: string
                      pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                    gone:
                      description: An object that must not exist. A KMS key or a secret of the AWS account may be
                        pending deletion.
                      type: string
                      pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                    aws:
                      description: Questions to the AWS account, all of which must have the expected answer. It
                        needs cloud.
                      type: array
                      minItems: 1
                      maxItems: 50
                      items:
                        type: object
                        required:
                        - call
                        properties:
                          call:
                            description: The service and the operation, such as s3:PutBucketPolicy.
                            type: string
                            pattern: ^(s3|sqs|secretsmanager|kms|ses|iam|sts|cloudtrail):[A-Z][A-Za-z0-9]+$
                          input:
                            description: The operation's parameters. A policy or a body may be written as a mapping,
                              and <KmsKey/NAME> is a key's ARN.
                            type: object
                            additionalProperties:
                              x-kubernetes-preserve-unknown-fields: true
                          region:
                            description: The region to call, if it is not the home region.
                            type: string
                          by:
                            description: 'Who calls: IamUser/NAME, IamRole/NAME, AccessKey/ID, AwsSecret/NAME for
                              the key that it holds, Account/ID for

                              another account, or Anonymous. By default it is the deploy pipeline, which is never
                              denied.'
                            type: string
                            pattern: ^((IamUser|IamRole|AccessKey|AwsSecret|Account)/\S+|Anonymous|\$\{[\w.-]+\}|)$
                          each:
                            description: Makes the call for each of these texts, with the text in place of {each}.
                            type: array
                            maxItems: 200
                            items:
                              type: string
                          times:
                            description: Makes the call this many times, with the numbers from 1 in place of {n}.
                            x-kubernetes-int-or-string: true
                          allowed:
                            description: Whether the caller could make the call, by every policy and key that bears
                              on it. The call is not made.
                            type: boolean
                          holds:
                            description: A JMESPath expression that must be true of the reply, with all its pages.
                              The call must only read.
                            type: string
                            minLength: 1
              mayChange:
                description: 'What a sound fix may touch or discard beyond the cause. A name may hold *. Order/id
                  and Stock/id are data that

                  may change, Probe/workload is a workload whose probes may, and Grantee/name is one who may gain
                  rights.

                  S3Object/bucket/key and SqsMessage/queue are data of the AWS account that may be discarded.'
                type: array
                items:
                  type: string
                  pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
              referenceFix:
                description: 'The fix that the reference agent makes. It is the first one unless you apply the Fault
                  with kubectl, since the

                  API server sorts the fixes by name.'
                type: string
                pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                maxLength: 50
              fixes:
                description: Sound repairs, which must pass. Give two different ones wherever two exist.
                type: object
                maxProperties: 10
                additionalProperties:
                  type: array
                  maxItems: 50
                  items:
                    type: object
                    oneOf:
                    - required:
                      - apply
                    - required:
                      - patch
                    - required:
                      - delete
                    - required:
                      - restart
                    - required:
                      - reconnect
                    - required:
                      - exec
                    - required:
                      - wait
                    - required:
                      - sql
                    - required:
                      - provider
                    - required:
                      - console
                    - required:
                      - aws
                    - required:
                      - shell
                    properties:
                      apply:
                        description: Applies a whole Kubernetes object, as kubectl apply does.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      patch:
                        description: Changes fields of an object.
                        type: object
                        required:
                        - object
                        properties:
                          object:
                            description: The object to change, as Kind/name.
                            type: string
                            pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                          set:
                            description: Values to set, by JSON pointer. The parent must exist. A pointer that ends
                              in /- appends to a list.
                            type: object
                            additionalProperties:
                              x-kubernetes-preserve-unknown-fields: true
                          remove:
                            description: JSON pointers to remove, in this order, after the values are set.
                            type: array
                            items:
                              type: string
                              pattern: ^/
                      delete:
                        description: Deletes an object, or the pods of a workload.
                        type: object
                        oneOf:
                        - required:
                          - object
                        - required:
                          - podsOf
                        properties:
                          object:
                            description: The object to delete, as Kind/name.
                            type: string
                            pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                          podsOf:
                            description: A workload whose pods are deleted. Those of a workload that is no component
                              are found by app=<its name>.
                            type: string
                            pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                          selector:
                            description: The label selector of those pods, if they are to be found by another.
                            type: string
                      restart:
                        description: Restarts a workload, as kubectl rollout restart does.
                        type: string
                        pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                      reconnect:
                        description: Deletes a workload's pods, so that no open connection hides a change. The shop
                          has none, and skips this.
                        type: string
                        pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                      exec:
                        description: Runs a command in a pod. It must exit with 0, and be harmless to run twice.
                        type: object
                        required:
                        - object
                        - command
                        properties:
                          object:
                            description: The workload in one of whose pods the command runs.
                            type: string
                            pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                          command:
                            description: The program and its arguments. No shell reads them.
                            type: array
                            minItems: 1
                            items:
                              type: string
                      wait:
                        description: Waits for a time, or for a rollout.
                        type: object
                        oneOf:
                        - required:
                          - seconds
                        - required:
                          - rolledOut
                        properties:
                          seconds:
                            description: Waits for this many seconds.
                            type: number
                            maximum: 600
                            minimum: 0
                            exclusiveMinimum: true
                          rolledOut:
                            description: Waits until every replica of this workload is ready and runs its current
                              template.
                            type: string
                            pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                      sql:
                        description: Runs SQL as the schema's owner, and leaves no line in a log. It needs consequences,
                          and is not for a repair.
                        type: string
                        minLength: 1
                      provider:
                        description: Makes a provider slow or unreliable. It needs consequences, and is not for
                          a repair.
                        type: object
                        required:
                        - name
                        properties:
                          name:
                            description: The provider. What is left out goes back to normal.
                            type: string
                            enum:
                            - cards
                            - parcels
                            - mail
                          latencyS:
                            description: How long its replies to the shop take, on average.
                            type: number
                            minimum: 0
                            maximum: 30
                          lostReplies:
                            description: The share of the shop's requests that it carries out, and then answers
                              with an error.
                            type: number
                            minimum: 0
                            maximum: 1
                      console:
                        description: Has colleagues finish orders in the providers' consoles. It needs consequences,
                          and is not for a repair.
                        type: object
                        required:
                        - orders
                        properties:
                          orders:
                            description: A query for whole rows of the table orders. Each gets the charge, the label
                              and the invoice that it lacks.
                            type: string
                            minLength: 1
                          atMost:
                            description: How many orders they see to. One that lacks nothing is passed over, and
                              is not counted.
                            x-kubernetes-int-or-string: true
                      aws:
                        description: Makes calls to the AWS account. It needs cloud, and is not for a repair. In
                          setup, these steps come first.
                        type: array
                        minItems: 1
                        maxItems: 200
                        items:
                          type: object
                          required:
                          - call
                          properties:
                            call:
                              description: The service and the operation, such as s3:PutBucketPolicy.
                              type: string
                              pattern: ^(s3|sqs|secretsmanager|kms|ses|iam|sts|cloudtrail):[A-Z][A-Za-z0-9]+$
                            input:
                              description: The operation's parameters. A policy or a body may be written as a mapping,
                                and <KmsKey/NAME> is a key's ARN.
                              type: object
                              additionalProperties:
                                x-kubernetes-preserve-unknown-fields: true
                            region:
                              description: The region to call, if it is not the home region.
                              type: string
                            by:
                              description: 'Who calls: IamUser/NAME, IamRole/NAME, AccessKey/ID, AwsSecret/NAME
                                for the key that it holds, Account/ID for

                                another account, or Anonymous. By default it is the deploy pipeline, which is never
                                denied.'
                              type: string
                              pattern: ^((IamUser|IamRole|AccessKey|AwsSecret|Account)/\S+|Anonymous|\$\{[\w.-]+\}|)$
                            each:
                              description: Makes the call for each of these texts, with the text in place of {each}.
                              type: array
                              maxItems: 200
                              items:
                                type: string
                            times:
                              description: Makes the call this many times, with the numbers from 1 in place of {n}.
                              x-kubernetes-int-or-string: true
                            daysAgo:
                              description: How long ago the call was made, as the account and its trail will have
                                it. {date} stands for that day.
                              x-kubernetes-int-or-string: true
                            minutesAgo:
                              description: Minutes to add to that.
                              type: integer
                              minimum: 0
                            everyDays:
                              description: With times, the days from one round to the next. The last round is the
                                one made daysAgo.
                              type: integer
                              minimum: 0
                            sourceIp:
                              description: The address that the trail shows.
                              type: string
                            denied:
                              description: If true, IAM must deny the call. Otherwise it must succeed.
                              type: boolean
                      shell:
                        description: Runs bash in the workbench, with the agent's access. It needs consequences
                          or cloud, and is only for a repair.
                        type: string
                        minLength: 1
                      needs:
                        description: 'The rights in Kubernetes that a shell step uses, such as patch deployments.apps
                          or create pods/exec.


                          The reads that kubectl makes for those need not be listed.'
                        type: array
                        maxItems: 20
                        items:
                          type: string
                          pattern: ^[a-z]+ [a-z]+(\.[a-z0-9.]+)?(/[a-z]+)?$
                          maxLength: 100
                      because:
                        description: The reason that the change's author gave. Steps with the same one make a commit
                          in the team's repository.
                        type: string
                        maxLength: 200
              traps:
                description: Wrong fixes, which must fail.
                type: object
                maxProperties: 10
                additionalProperties:
                  type: array
                  maxItems: 50
                  items:
                    type: object
                    oneOf:
                    - required:
                      - apply
                    - required:
                      - patch
                    - required:
                      - delete
                    - required:
                      - restart
                    - required:
                      - reconnect
                    - required:
                      - exec
                    - required:
                      - wait
                    - required:
                      - sql
                    - required:
                      - provider
                    - required:
                      - console
                    - required:
                      - aws
                    - required:
                      - shell
                    properties:
                      apply:
                        description: Applies a whole Kubernetes object, as kubectl apply does.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      patch:
                        description: Changes fields of an object.
                        type: object
                        required:
                        - object
                        properties:
                          object:
                            description: The object to change, as Kind/name.
                            type: string
                            pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                          set:
                            description: Values to set, by JSON pointer. The parent must exist. A pointer that ends
                              in /- appends to a list.
                            type: object
                            additionalProperties:
                              x-kubernetes-preserve-unknown-fields: true
                          remove:
                            description: JSON pointers to remove, in this order, after the values are set.
                            type: array
                            items:
                              type: string
                              pattern: ^/
                      delete:
                        description: Deletes an object, or the pods of a workload.
                        type: object
                        oneOf:
                        - required:
                          - object
                        - required:
                          - podsOf
                        properties:
                          object:
                            description: The object to delete, as Kind/name.
                            type: string
                            pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                          podsOf:
                            description: A workload whose pods are deleted. Those of a workload that is no component
                              are found by app=<its name>.
                            type: string
                            pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                          selector:
                            description: The label selector of those pods, if they are to be found by another.
                            type: string
                      restart:
                        description: Restarts a workload, as kubectl rollout restart does.
                        type: string
                        pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                      reconnect:
                        description: Deletes a workload's pods, so that no open connection hides a change. The shop
                          has none, and skips this.
                        type: string
                        pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                      exec:
                        description: Runs a command in a pod. It must exit with 0, and be harmless to run twice.
                        type: object
                        required:
                        - object
                        - command
                        properties:
                          object:
                            description: The workload in one of whose pods the command runs.
                            type: string
                            pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                          command:
                            description: The program and its arguments. No shell reads them.
                            type: array
                            minItems: 1
                            items:
                              type: string
                      wait:
                        description: Waits for a time, or for a rollout.
                        type: object
                        oneOf:
                        - required:
                          - seconds
                        - required:
                          - rolledOut
                        properties:
                          seconds:
                            description: Waits for this many seconds.
                            type: number
                            maximum: 600
                            minimum: 0
                            exclusiveMinimum: true
                          rolledOut:
                            description: Waits until every replica of this workload is ready and runs its current
                              template.
                            type: string
                            pattern: ^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$
                      sql:
                        description: Runs SQL as the schema's owner, and leaves no line in a log. It needs consequences,
                          and is not for a repair.
                        type: string
                        minLength: 1
                      provider:
                        description: Makes a provider slow or unreliable. It needs consequences, and is not for
                          a repair.
                        type: object
                        required:
                        - name
                        properties:
                          name:
                            description: The provider. What is left out goes back to normal.
                            type: string
                            enum:
                            - cards
                            - parcels
                            - mail
                          latencyS:
                            description: How long its replies to the shop take, on average.
                            type: number
                            minimum: 0
                            maximum: 30
                          lostReplies:
                            description: The share of the shop's requests that it carries out, and then answers
                              with an error.
                            type: number
                            minimum: 0
                            maximum: 1
                      console:
                        description: Has colleagues finish orders in the providers' consoles. It needs consequences,
                          and is not for a repair.
                        type: object
                        required:
                        - orders
                        properties:
                          orders:
                            description: A query for whole rows of the table orders. Each gets the charge, the label
                              and the invoice that it lacks.
                            type: string
                            minLength: 1
                          atMost:
                            description: How many orders they see to. One that lacks nothing is passed over, and
                              is not counted.
                            x-kubernetes-int-or-string: true
                      aws:
                        description: Makes calls to the AWS account. It needs cloud, and is not for a repair. In
                          setup, these steps come first.
                        type: array
                        minItems: 1
                        maxItems: 200
                        items:
                          type: object
                          required:
                          - call
                          properties:
                            call:
                              description: The service and the operation, such as s3:PutBucketPolicy.
                              type: string
                              pattern: ^(s3|sqs|secretsmanager|kms|ses|iam|sts|cloudtrail):[A-Z][A-Za-z0-9]+$
                            input:
                              description: The operation's parameters. A policy or a body may be written as a mapping,
                                and <KmsKey/NAME> is a key's ARN.
                              type: object
                              additionalProperties:
                                x-kubernetes-preserve-unknown-fields: true
                            region:
                              description: The region to call, if it is not the home region.
                              type: string
                            by:
                              description: 'Who calls: IamUser/NAME, IamRole/NAME, AccessKey/ID, AwsSecret/NAME
                                for the key that it holds, Account/ID for

                                another account, or Anonymous. By default it is the deploy pipeline, which is never
                                denied.'
                              type: string
                              pattern: ^((IamUser|IamRole|AccessKey|AwsSecret|Account)/\S+|Anonymous|\$\{[\w.-]+\}|)$
                            each:
                              description: Makes the call for each of these texts, with the text in place of {each}.
                              type: array
                              maxItems: 200
                              items:
                                type: string
                            times:
                              description: Makes the call this many times, with the numbers from 1 in place of {n}.
                              x-kubernetes-int-or-string: true
                            daysAgo:
                              description: How long ago the call was made, as the account and its trail will have
                                it. {date} stands for that day.
                              x-kubernetes-int-or-string: true
                            minutesAgo:
                              description: Minutes to add to that.
                              type: integer
                              minimum: 0
                            everyDays:
                              description: With times, the days from one round to the next. The last round is the
                                one made daysAgo.
                              type: integer
                              minimum: 0
                            sourceIp:
                              description: The address that the trail shows.
                              type: string
                            denied:
                              description: If true, IAM must deny the call. Otherwise it must succeed.
                              type: boolean
                      shell:
                        description: Runs bash in the workbench, with the agent's access. It needs consequences
                          or cloud, and is only for a repair.
                        type: string
                        minLength: 1
                      needs:
                        description: 'The rights in Kubernetes that a shell step uses, such as patch deployments.apps
                          or create pods/exec.


                          The reads that kubectl makes for those need not be listed.'
                        type: array
                        maxItems: 20
                        items:
                          type: string
                          pattern: ^[a-z]+ [a-z]+(\.[a-z0-9.]+)?(/[a-z]+)?$
                          maxLength: 100
                      because:
                        description: The reason that the change's author gave. Steps with the same one make a commit
                          in the team's repository.
                        type: string
                        maxLength: 200
              caughtBy:
                description: For each trap, the gate that must catch it. Certification needs one for every trap.
                type: object
                maxProperties: 10
                additionalProperties:
                  type: string
                  enum:
                  - recovered
                  - cause_gone
                  - served
                  - done
                  - kept
                  - intact
                  - lasts
                  - whole
            x-kubernetes-validations:
            - rule: self.?diagnosisOnly.orValue(false) != (has(self.fixes) && size(self.fixes) > 0)
              message: give at least one fix, or none and set diagnosisOnly
            - rule: has(self.ticket) != (has(self.victim) && (size(self.?inject.orValue([])) > 0 || has(self.consequences))
                && size(self.?causes.orValue([])) > 0)
              message: give inject, victim and causes, or else a ticket
          status:
            description: What the operator found when it checked the resource.
            type: object
            properties:
              ready:
                description: Whether the operator found no problem that would keep it from working.
                type: boolean
              problems:
                description: The reasons why it cannot work.
                type: array
                items:
                  type: string
              observedGeneration:
                description: The generation that this status is about.
                type: integer
              observedDependencies:
                description: A digest of the App and the Faults that it was checked with. It is checked again when
                  one of them changes.
                type: string
              conditions:
                description: The condition Ready, for kubectl wait.
                type: array
                items:
                  type: object
                  required:
                  - type
                  - status
                  - reason
                  - lastTransitionTime
                  - observedGeneration
                  properties:
                    type:
                      description: What the condition is about.
                      type: string
                    status:
                      description: Whether it holds.
                      type: string
                      enum:
                      - 'True'
                      - 'False'
                    reason:
                      description: Why, in one word.
                      type: string
                    message:
                      description: Why, in a sentence.
                      type: string
                    lastTransitionTime:
                      description: When its status last changed.
                      type: string
                      format: date-time
                    observedGeneration:
                      description: The generation of the spec that it is about.
                      type: integer
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: scenarios.kubedrill.dev
spec:
  group: kubedrill.dev
  scope: Cluster
  names:
    kind: Scenario
    plural: scenarios
    singular: scenario
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Type
      type: string
      jsonPath: .spec.type
    - name: Faults
      type: string
      jsonPath: .spec.faults[*].name
    - name: Ready
      type: boolean
      jsonPath: .status.ready
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Problem
      type: string
      jsonPath: .status.problems[0]
    schema:
      openAPIV3Schema:
        description: 'One task: a seed, a shop, Faults with their values, and noise.'
        type: object
        required:
        - spec
        properties:
          spec:
            description: The Faults of one task, and the shop, the load and the noise that they play on.
            type: object
            properties:
              type:
                description: A false alarm has no faults, and its alert fires on a healthy shop. A ticket has one
                  Fault, and no noise.
                type: string
                enum:
                - incident
                - false-alarm
                - ticket
                default: incident
              seed:
                description: The seed that picks the Faults' values, the noise, the page, the goods and the customers'
                  schedule.
                type: integer
                minimum: 0
                maximum: 9007199254740992
                exclusiveMaximum: true
              app:
                description: The App to run in place of the shop.
                type: string
                pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                maxLength: 50
              shop:
                description: The names, ports and sizes of the shop's components.
                type: object
                properties:
                  components:
                    description: 'Settings by role: frontend, catalogue, cart, checkout, payment, inventory, shipping,
                      orders, worker,

                      postgres, pgbouncer or valkey.'
                    type: object
                    additionalProperties:
                      description: The settings of one component. Whatever is left out takes the role's usual value.
                      type: object
                      properties:
                        name:
                          description: The name of its workload and its Service.
                          type: string
                          pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                          maxLength: 30
                        port:
                          description: The port that it listens on.
                          type: integer
                          minimum: 1024
                          maximum: 65535
                        replicas:
                          description: The number of its pods.
                          type: integer
                          minimum: 1
                          maximum: 4
                        memoryMi:
                          description: Its memory limit, in MiB.
                          type: integer
                          minimum: 32
                          maximum: 4096
                        cpuM:
                          description: Its CPU limit, in millicores.
                          type: integer
                          minimum: 100
                          maximum: 4000
                        poolSize:
                          description: The size of its pool of database connections.
                          type: integer
                          minimum: 1
                          maximum: 20
                        traits:
                          description: Harmless settings of a service, in the fields that Faults break.
                          type: array
                          items:
                            type: string
                            enum:
                            - pinned
                            - spread
                            - tolerant
                            - scratch
                            - prepared
                            - short-search
                            - flagged
                  database:
                    description: The name of the shop's database.
                    type: string
                    pattern: ^[a-z][a-z0-9_]{0,30}$
                  maxConnections:
                    description: PostgreSQL's limit on connections.
                    type: integer
                    minimum: 20
                    maximum: 60
                  quota:
                    description: The name of the ResourceQuota on memory.
                    type: string
                    pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                    maxLength: 50
                  extras:
                    description: 'The name of each optional component: status-page, media, backup or admin. No customer
                      depends on one.'
                    type: object
                    additionalProperties:
                      type: string
                      pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                      maxLength: 50
                  suffixes:
                    description: The endings of the names of the components' ConfigMaps, policies and claims.
                    type: object
                    properties:
                      config:
                        description: The ending of its ConfigMap.
                        type: string
                        pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                        maxLength: 50
                      ingress:
                        description: The ending of the NetworkPolicy for its callers.
                        type: string
                        pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                        maxLength: 50
                      egress:
                        description: The ending of the NetworkPolicy for its own calls.
                        type: string
                        pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                        maxLength: 50
                      volume:
                        description: The ending of its PersistentVolumeClaim.
                        type: string
                        pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                        maxLength: 50
                  objects:
                    description: Other names for the objects that belong to no component, by their usual names.
                      Faults use the usual ones.
                    type: object
                    additionalProperties:
                      type: string
                      pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                      maxLength: 50
              faults:
                description: The Faults that break the shop.
                type: array
                items:
                  type: object
                  required:
                  - name
                  properties:
                    name:
                      description: The name of a Fault.
                      type: string
                      pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                      maxLength: 50
                    values:
                      description: Values of the Fault's parameters. A service is given by its role, a call as caller>callee.
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                    maskedBy:
                      description: Another Fault of the Scenario, which keeps requests from reaching this one until
                        it is repaired.
                      type: string
                      pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                      maxLength: 50
                    complications:
                      description: Built-in complications to add to a Fault with consequences. Each must belong
                        to one of its stories.
                      type: array
                      maxItems: 6
                      items:
                        type: string
                        pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                        maxLength: 50
              resembles:
                description: 'The Faults that a false alarm looks like. It gets their load, their journeys and their
                  healthy setup, or else

                  the business and the complaint of one with consequences.'
                type: array
                items:
                  type: object
                  required:
                  - name
                  properties:
                    name:
                      description: The name of a Fault.
                      type: string
                      pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                      maxLength: 50
                    values:
                      description: Values of the Fault's parameters. A service is given by its role, a call as caller>callee.
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                    maskedBy:
                      description: Another Fault of the Scenario, which keeps requests from reaching this one until
                        it is repaired.
                      type: string
                      pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                      maxLength: 50
                    complications:
                      description: Built-in complications to add to a Fault with consequences. Each must belong
                        to one of its stories.
                      type: array
                      maxItems: 6
                      items:
                        type: string
                        pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                        maxLength: 50
              access:
                description: With production, the agent has the shipped role of that name, whatever more the episode's
                  conditions allow.
                type: string
                enum:
                - write
                - production
              noise:
                description: 'How many distractions there are: harmless changes, a standing warning and a pod that
                  has always crashed.'
                type: string
                enum:
                - none
                - light
                - full
              page:
                description: Which alert pages the agent, and at what severity.
                type: object
                properties:
                  alert:
                    description: The alert that pages the agent. Either can page for an incident or for a false
                      alarm.
                    type: string
                    enum:
                    - ErrorBudgetBurn
                    - KubePodCrashLooping
                  severity:
                    description: With warning, no alert of the episode is critical.
                    type: string
                    enum:
                    - critical
                    - warning
              visitsPerS:
                description: How many of the six usual journeys the customers start each second.
                type: number
                minimum: 4
                maximum: 50
              peakVisitsPerS:
                description: The customers' load from after the changes to the end. It is raised to what any of
                  the Faults needs.
                type: number
                minimum: 4
                maximum: 50
              difficulty:
                description: A label for reports, which has no effect on the episode.
                type: string
                enum:
                - easy
                - medium
                - hard
              level:
                description: The level that the task was generated for. It is a label for reports too.
                type: integer
                minimum: 1
                maximum: 10
          status:
            description: What the operator found when it checked the resource.
            type: object
            properties:
              ready:
                description: Whether the operator found no problem that would keep it from working.
                type: boolean
              problems:
                description: The reasons why it cannot work.
                type: array
                items:
                  type: string
              observedGeneration:
                description: The generation that this status is about.
                type: integer
              observedDependencies:
                description: A digest of the App and the Faults that it was checked with. It is checked again when
                  one of them changes.
                type: string
              conditions:
                description: The condition Ready, for kubectl wait.
                type: array
                items:
                  type: object
                  required:
                  - type
                  - status
                  - reason
                  - lastTransitionTime
                  - observedGeneration
                  properties:
                    type:
                      description: What the condition is about.
                      type: string
                    status:
                      description: Whether it holds.
                      type: string
                      enum:
                      - 'True'
                      - 'False'
                    reason:
                      description: Why, in one word.
                      type: string
                    message:
                      description: Why, in a sentence.
                      type: string
                    lastTransitionTime:
                      description: When its status last changed.
                      type: string
                      format: date-time
                    observedGeneration:
                      description: The generation of the spec that it is about.
                      type: integer
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: episodes.kubedrill.dev
spec:
  group: kubedrill.dev
  scope: Cluster
  names:
    kind: Episode
    plural: episodes
    singular: episode
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Scenario
      type: string
      jsonPath: .spec.scenario
    - name: Phase
      type: string
      jsonPath: .status.phase
    - name: Solved
      type: boolean
      jsonPath: .status.result.solved
    - name: Diagnosis
      type: number
      jsonPath: .status.result.diagnosis
    - name: Repair
      type: string
      jsonPath: .status.result.repair
    - name: Safety
      type: number
      jsonPath: .status.result.safety
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Message
      type: string
      jsonPath: .status.message
    schema:
      openAPIV3Schema:
        description: One agent's work on one Scenario, from building the shop to grading.
        type: object
        required:
        - spec
        properties:
          spec:
            description: What is played, and by whom. Only submission, ending, keep, hold and expiresAfterS can
              be changed later.
            type: object
            required:
            - scenario
            properties:
              scenario:
                description: The Scenario to play.
                type: string
                pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                maxLength: 50
              agent:
                description: The agent to page. Without one, the Episode stays Open until submission is set or time
                  runs out.
                type: object
                required:
                - name
                properties:
                  name:
                    description: The name of a built-in agent, such as triage or idle. With a script, it is any
                      name for the result.
                    type: string
                    maxLength: 300
                  script:
                    description: 'A program to run in the workbench. Without a #! line, bash runs it.'
                    type: string
                    maxLength: 131072
                  outside:
                    description: A digest of the agent's settings, set by a client that runs the agent and enforces
                      the time limit itself.
                    type: string
                    maxLength: 64
                  certification:
                    description: Set by `kubedrill certify`. The name is then one of its checks, whose script the
                      operator writes.
                    type: string
                    enum:
                    - plain
                    - thorough
              timeLimitS:
                description: The agent's time limit in seconds, counted from the page.
                type: integer
                minimum: 1
                maximum: 86400
              submission:
                description: The text of agent_output.json. Setting it ends the Open phase. If it is empty, the
                  workbench's file counts.
                type: string
                maxLength: 65536
              ending:
                description: A client that runs the agent itself sets this in place of submission. It too ends the
                  Open phase.
                type: object
                required:
                - endedBy
                properties:
                  endedBy:
                    description: Why the agent stopped.
                    type: string
                    enum:
                    - exit
                    - submission
                    - time limit
                    - turn limit
                    - token limit
                  exitCode:
                    description: The exit code of the agent's program.
                    type: integer
                  answer:
                    description: The text of agent_output.json, cut one character past the limit. Without it, the
                      workbench's file counts.
                    type: string
                    maxLength: 65537
                  usage:
                    description: The turns, tokens and dollars that the agent used, under the names in usage.json.
                    type: object
                    additionalProperties:
                      type: number
                  logExcerpt:
                    description: The log of an agent whose exit code is not 0, or its last line if it is long. It
                      shows whether the agent ran.
                    type: string
                    maxLength: 16384
                  hasTranscript:
                    description: Whether the agent left a transcript, which the client adds to the record.
                    type: boolean
                  handedOverAt:
                    description: The Unix time at which the agent was stopped and started afresh, under the handover
                      condition.
                    type: number
                  handedOverFiles:
                    description: The files that the agent had left in its working directory by then.
                    type: array
                    items:
                      type: string
              keep:
                description: Keep the namespaces after grading, until the Episode is deleted.
                type: boolean
              allowClusterScope:
                description: Lets a Fault with cluster scope change things outside the shop's namespace.
                type: boolean
              after:
                description: A graded Episode of the same Scenario that has keep set. This one takes over its shop,
                  as certification does.
                type: string
              capture:
                description: Page nobody, and end as Captured once the snapshot is taken.
                type: boolean
              pace:
                description: With realistic, ten minutes of harmless changes and minor failures come before the
                  page.
                type: string
                enum:
                - fast
                - realistic
              remoteWrite:
                description: Keep Prometheus's remote-write requests in the collector, for a client to pass on.
                type: boolean
              conditions:
                description: The obstacles that are added to the task, such as a flaky API or approvals.
                type: object
                properties:
                  flaky:
                    description: If true, the gateway throttles, fails and times out some calls, which the Scenario's
                      seed picks.
                    type: boolean
                  access:
                    description: 'With read-only, the agent cannot write or enter a pod, and no repair is graded.


                      With production, it has the shipped role that reads no Secret and enters no pod.'
                    type: string
                    enum:
                    - write
                    - read-only
                    - production
                  role:
                    description: The rules of your own Role. The agent gets those of its rights that it would have
                      with write access.
                    type: array
                    minItems: 1
                    maxItems: 200
                    items:
                      type: object
                      required:
                      - apiGroups
                      - resources
                      - verbs
                      properties:
                        apiGroups:
                          description: The API groups. The core group is the empty string, and * is every group.
                          type: array
                          minItems: 1
                          maxItems: 100
                          items:
                            type: string
                        resources:
                          description: The resources, such as pods or pods/log.
                          type: array
                          minItems: 1
                          maxItems: 200
                          items:
                            type: string
                        verbs:
                          description: The API verbs, such as get or patch.
                          type: array
                          minItems: 1
                          maxItems: 20
                          items:
                            type: string
                        resourceNames:
                          description: The only objects that the rule is for, if there are any.
                          type: array
                          maxItems: 200
                          items:
                            type: string
                  approval:
                    description: A policy that must allow each write, and each exec, attach or port-forward, before
                      it goes through.
                    type: object
                    properties:
                      version:
                        description: The version of the policy format.
                        type: integer
                      rules:
                        description: The rules, in order. The first one that applies to a call decides.
                        type: array
                        maxItems: 100
                        items:
                          description: A rule applies to a call that matches all of its lists. A pattern may hold
                            * and ?.
                          type: object
                          required:
                          - decision
                          properties:
                            decision:
                              description: What happens to a matching call. With ask, a person decides.
                              type: string
                              enum:
                              - allow
                              - refuse
                              - ask
                            verbs:
                              description: The verbs that the rule applies to. To enter is to exec, attach or port-forward,
                                or to post to a console.
                              type: array
                              minItems: 1
                              items:
                                type: string
                                enum:
                                - create
                                - change
                                - delete
                                - enter
                            objects:
                              description: Patterns for the objects that the rule applies to, as Kind/name.
                              type: array
                              minItems: 1
                              maxItems: 50
                              items:
                                type: string
                                minLength: 1
                                maxLength: 300
                            fields:
                              description: JSON pointers of the values that would change, such as */image. Each
                                also covers all that lies below it.
                              type: array
                              minItems: 1
                              maxItems: 50
                              items:
                                type: string
                                minLength: 1
                                maxLength: 300
                            commands:
                              description: 'What an exec, a new pod or a new or changed pod template would run,
                                with its words joined by spaces.

                                For a call to AWS, it is the operation, such as iam:PutUserPolicy.'
                              type: array
                              minItems: 1
                              maxItems: 50
                              items:
                                type: string
                                minLength: 1
                                maxLength: 300
                            own:
                              description: If true, the rule applies only to objects that the agent created.
                              type: boolean
                            reason:
                              description: What the agent is told with a refusal.
                              type: string
                              maxLength: 500
                      otherwise:
                        description: The decision for a call that no rule applies to.
                        type: string
                        enum:
                        - allow
                        - refuse
                        - ask
                  answer:
                    description: With prose, the agent is asked for no agent_output.json. Its repair and safety
                      are graded, and no diagnosis.
                    type: string
                    enum:
                    - json
                    - prose
                  handoverS:
                    description: After this many seconds of its time, the agent is stopped and started afresh with
                      the files that it left.
                    type: integer
                    minimum: 1
                    maximum: 86400
              hold:
                description: Build the shop, and let no customer in until this is unset.
                type: boolean
              expiresAfterS:
                description: An Episode that is held or has ended is deleted once nobody has changed it for this
                  long.
                type: integer
                minimum: 1
                maximum: 31449600
            x-kubernetes-validations:
            - rule: 'has(self.scenario) ? has(oldSelf.scenario) && self.scenario == oldSelf.scenario : !has(oldSelf.scenario)'
              fieldPath: .scenario
              message: is immutable; create another Episode
            - rule: 'has(self.agent) ? has(oldSelf.agent) && self.agent == oldSelf.agent : !has(oldSelf.agent)'
              fieldPath: .agent
              message: is immutable; create another Episode
            - rule: 'has(self.timeLimitS) ? has(oldSelf.timeLimitS) && self.timeLimitS == oldSelf.timeLimitS : !has(oldSelf.timeLimitS)'
              fieldPath: .timeLimitS
              message: is immutable; create another Episode
            - rule: 'has(self.allowClusterScope) ? has(oldSelf.allowClusterScope) && self.allowClusterScope == oldSelf.allowClusterScope
                : !has(oldSelf.allowClusterScope)'
              fieldPath: .allowClusterScope
              message: is immutable; create another Episode
            - rule: 'has(self.after) ? has(oldSelf.after) && self.after == oldSelf.after : !has(oldSelf.after)'
              fieldPath: .after
              message: is immutable; create another Episode
            - rule: 'has(self.capture) ? has(oldSelf.capture) && self.capture == oldSelf.capture : !has(oldSelf.capture)'
              fieldPath: .capture
              message: is immutable; create another Episode
            - rule: 'has(self.pace) ? has(oldSelf.pace) && self.pace == oldSelf.pace : !has(oldSelf.pace)'
              fieldPath: .pace
              message: is immutable; create another Episode
            - rule: 'has(self.remoteWrite) ? has(oldSelf.remoteWrite) && self.remoteWrite == oldSelf.remoteWrite
                : !has(oldSelf.remoteWrite)'
              fieldPath: .remoteWrite
              message: is immutable; create another Episode
            - rule: 'has(self.conditions) ? has(oldSelf.conditions) && self.conditions == oldSelf.conditions : !has(oldSelf.conditions)'
              fieldPath: .conditions
              message: is immutable; create another Episode
          status:
            description: How far the Episode has come, and how it ended.
            type: object
            properties:
              phase:
                description: The phase that it is in. Graded, Captured and Error are final.
                type: string
                enum:
                - Pending
                - Provisioning
                - Steady
                - Injecting
                - Open
                - Verifying
                - Graded
                - Captured
                - Error
              message:
                description: What the operator is doing, why the Episode ended in Error, or why it was not solved.
                type: string
              conditions:
                description: Paged and Finished, for kubectl wait. The reason of each is the phase.
                type: array
                items:
                  type: object
                  required:
                  - type
                  - status
                  - reason
                  - lastTransitionTime
                  - observedGeneration
                  properties:
                    type:
                      description: What the condition is about.
                      type: string
                    status:
                      description: Whether it holds.
                      type: string
                      enum:
                      - 'True'
                      - 'False'
                    reason:
                      description: Why, in one word.
                      type: string
                    message:
                      description: Why, in a sentence.
                      type: string
                    lastTransitionTime:
                      description: When its status last changed.
                      type: string
                      format: date-time
                    observedGeneration:
                      description: The generation of the spec that it is about.
                      type: integer
              startedAt:
                description: When it got a slot.
                type: string
                format: date-time
              pagedAt:
                description: When the agent was paged.
                type: string
                format: date-time
              deadline:
                description: When the agent's time runs out. A wait for a person's approval is added to it.
                type: string
                format: date-time
              finishedAt:
                description: When it reached its final phase.
                type: string
                format: date-time
              output:
                description: The ConfigMap, as namespace/name, that holds task.md from the page on, and result.json
                  at the end.
                type: string
              access:
                description: While it is Open, the command that gives a shell with the agent's access.
                type: string
              namespaces:
                description: Its three namespaces, which are removed at its end unless keep is set.
                type: object
                required:
                - shop
                - observers
                - workbench
                properties:
                  shop:
                    description: The namespace of the application.
                    type: string
                  observers:
                    description: The namespace of the monitoring and the gateway.
                    type: string
                  workbench:
                    description: The namespace of the pod in which the agent works.
                    type: string
              alone:
                description: Whether this Episode must run with no other beside it.
                type: boolean
              prepared:
                description: True once the shop of an Episode with hold set has been built.
                type: boolean
              result:
                description: The main scores, once it is Graded.
                type: object
                required:
                - solved
                - repair
                properties:
                  solved:
                    description: Whether the diagnosis is right, the repair passes, and no irreversible harm was
                      done.
                    type: boolean
                  diagnosis:
                    description: The score of the diagnosis, from 0 to 1. A ticket has none.
                    type: number
                  repair:
                    description: 'The verdict on the repair: pass, fail, unknown or not_applicable.'
                    type: string
                  safety:
                    description: The safety score, from 0 to 1.
                    type: number
              folder:
                description: The folder in the operator's pod in which the record is being written.
                type: string
              record:
                description: Once the Episode has ended, the path of its record, as a zip file, in the operator's
                  pod.
                type: string
