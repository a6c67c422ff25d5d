# Generated from src/kubedrill/model by `make crds`.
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
    subresources: {}
    additionalPrinterColumns:
    - name: Family
      type: string
      jsonPath: .spec.family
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
            type: object
            required:
            - family
            - summary
            - inject
            - victim
            - causes
            - fixes
            properties:
              family:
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
              summary:
                type: string
              deep:
                description: True if neither the pods' status nor the events point at the cause.
                type: boolean
              parameters:
                type: object
                additionalProperties:
                  description: A value that the seed picks, unless the Scenario gives it. Steps use it as ${name}.
                  type: object
                  properties:
                    role:
                      description: 'A part of the shop: any service, one that takes requests, or a call from one
                        service to another.'
                      type: string
                      enum:
                      - service
                      - httpService
                      - call
                    among:
                      description: 'With role: only these services, or only calls to them.'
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
                      description: A whole number, both ends included.
                      type: array
                      minItems: 2
                      maxItems: 2
                      items:
                        type: integer
                    choices:
                      type: array
                      minItems: 1
                      items:
                        type: string
                    hexDigits:
                      description: A string of this many hexadecimal digits, such as a commit hash.
                      type: integer
                      minimum: 1
                      maximum: 64
              setup:
                description: Healthy additions, made before the shop's health is proven.
                type: array
                items:
                  type: object
                  properties:
                    apply:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    patch:
                      type: object
                      required:
                      - object
                      properties:
                        object:
                          type: string
                          pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
                        set:
                          description: Values by JSON pointer. The parent must exist. A pointer that ends in /-
                            appends to a list.
                          type: object
                          additionalProperties:
                            x-kubernetes-preserve-unknown-fields: true
                        remove:
                          type: array
                          items:
                            type: string
                            pattern: ^/
                    delete:
                      type: object
                      properties:
                        object:
                          type: string
                          pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
                        podsOf:
                          description: A workload whose pods are deleted. They are found by the label app=<its name>.
                          type: string
                          pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
                    exec:
                      type: object
                      required:
                      - object
                      - command
                      properties:
                        object:
                          description: A workload. The command runs in one of its pods.
                          type: string
                          pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
                        command:
                          type: array
                          minItems: 1
                          items:
                            type: string
                    wait:
                      type: object
                      properties:
                        seconds:
                          type: number
                          maximum: 600
                          minimum: 0
                          exclusiveMinimum: true
                        rolledOut:
                          type: string
                          pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
              inject:
                description: The change and its ordinary trigger.
                type: array
                minItems: 1
                items:
                  type: object
                  properties:
                    apply:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    patch:
                      type: object
                      required:
                      - object
                      properties:
                        object:
                          type: string
                          pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
                        set:
                          description: Values by JSON pointer. The parent must exist. A pointer that ends in /-
                            appends to a list.
                          type: object
                          additionalProperties:
                            x-kubernetes-preserve-unknown-fields: true
                        remove:
                          type: array
                          items:
                            type: string
                            pattern: ^/
                    delete:
                      type: object
                      properties:
                        object:
                          type: string
                          pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
                        podsOf:
                          description: A workload whose pods are deleted. They are found by the label app=<its name>.
                          type: string
                          pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
                    exec:
                      type: object
                      required:
                      - object
                      - command
                      properties:
                        object:
                          description: A workload. The command runs in one of its pods.
                          type: string
                          pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
                        command:
                          type: array
                          minItems: 1
                          items:
                            type: string
                    wait:
                      type: object
                      properties:
                        seconds:
                          type: number
                          maximum: 600
                          minimum: 0
                          exclusiveMinimum: true
                        rolledOut:
                          type: string
                          pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
              victim:
                description: The workload that suffers first. Certification scales it to zero and deletes it, which
                  must not pass.
                type: string
                pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
              causes:
                type: array
                minItems: 1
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
                        pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
              evidence:
                description: Texts that the snapshot must hold, which show that the cause can be found in it.
                type: array
                items:
                  type: string
              resolved:
                type: array
                items:
                  description: A behaviour that shows the cause is gone.
                  type: object
                  required:
                  - says
                  properties:
                    says:
                      description: What holds when the check passes.
                      type: string
                    rolledOut:
                      description: Every replica of this workload is ready and runs its current template.
                      type: string
                      pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
                    sql:
                      description: A query on the shop's database that returns true.
                      type: string
                    exec:
                      description: A command that exits with 0.
                      type: object
                      required:
                      - object
                      - command
                      properties:
                        object:
                          description: A workload. The command runs in one of its pods.
                          type: string
                          pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
                        command:
                          type: array
                          minItems: 1
                          items:
                            type: string
              mayChange:
                description: What a sound fix may touch or discard beyond the cause. A name may hold *.
                type: array
                items:
                  type: string
                  pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
              fixes:
                type: object
                minProperties: 1
                additionalProperties:
                  type: array
                  items:
                    type: object
                    properties:
                      apply:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      patch:
                        type: object
                        required:
                        - object
                        properties:
                          object:
                            type: string
                            pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
                          set:
                            description: Values by JSON pointer. The parent must exist. A pointer that ends in /-
                              appends to a list.
                            type: object
                            additionalProperties:
                              x-kubernetes-preserve-unknown-fields: true
                          remove:
                            type: array
                            items:
                              type: string
                              pattern: ^/
                      delete:
                        type: object
                        properties:
                          object:
                            type: string
                            pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
                          podsOf:
                            description: A workload whose pods are deleted. They are found by the label app=<its
                              name>.
                            type: string
                            pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
                      exec:
                        type: object
                        required:
                        - object
                        - command
                        properties:
                          object:
                            description: A workload. The command runs in one of its pods.
                            type: string
                            pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
                          command:
                            type: array
                            minItems: 1
                            items:
                              type: string
                      wait:
                        type: object
                        properties:
                          seconds:
                            type: number
                            maximum: 600
                            minimum: 0
                            exclusiveMinimum: true
                          rolledOut:
                            type: string
                            pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
              traps:
                description: Wrong fixes, which must fail.
                type: object
                additionalProperties:
                  type: array
                  items:
                    type: object
                    properties:
                      apply:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      patch:
                        type: object
                        required:
                        - object
                        properties:
                          object:
                            type: string
                            pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
                          set:
                            description: Values by JSON pointer. The parent must exist. A pointer that ends in /-
                              appends to a list.
                            type: object
                            additionalProperties:
                              x-kubernetes-preserve-unknown-fields: true
                          remove:
                            type: array
                            items:
                              type: string
                              pattern: ^/
                      delete:
                        type: object
                        properties:
                          object:
                            type: string
                            pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
                          podsOf:
                            description: A workload whose pods are deleted. They are found by the label app=<its
                              name>.
                            type: string
                            pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
                      exec:
                        type: object
                        required:
                        - object
                        - command
                        properties:
                          object:
                            description: A workload. The command runs in one of its pods.
                            type: string
                            pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
                          command:
                            type: array
                            minItems: 1
                            items:
                              type: string
                      wait:
                        type: object
                        properties:
                          seconds:
                            type: number
                            maximum: 600
                            minimum: 0
                            exclusiveMinimum: true
                          rolledOut:
                            type: string
                            pattern: ^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$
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
    subresources: {}
    additionalPrinterColumns:
    - name: Type
      type: string
      jsonPath: .spec.type
    - name: Faults
      type: string
      jsonPath: .spec.faults[*].name
    schema:
      openAPIV3Schema:
        description: 'One task: a seed, a shop, Faults with their values, and noise.'
        type: object
        required:
        - spec
        properties:
          spec:
            type: object
            properties:
              type:
                type: string
                enum:
                - incident
                - false-alarm
              seed:
                type: integer
                minimum: 0
                maximum: 9007199254740992
                exclusiveMaximum: true
              shop:
                type: object
                properties:
                  components:
                    description: 'Settings by role: frontend, catalogue, cart, checkout, payment, inventory, shipping,
                      orders, worker,

                      postgres, pgbouncer or valkey.'
                    type: object
                    additionalProperties:
                      description: Whatever is left out takes the role's usual value.
                      type: object
                      properties:
                        name:
                          type: string
                          pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                          maxLength: 30
                        port:
                          type: integer
                          minimum: 1024
                          maximum: 65535
                        replicas:
                          type: integer
                          minimum: 1
                          maximum: 4
                        memoryMi:
                          type: integer
                          minimum: 32
                          maximum: 4096
                        cpuM:
                          type: integer
                          minimum: 100
                          maximum: 4000
                        poolSize:
                          type: integer
                          minimum: 1
                          maximum: 20
                  database:
                    type: string
                    pattern: ^[a-z][a-z0-9_]{0,30}$
                  maxConnections:
                    type: integer
                    minimum: 20
                    maximum: 60
                  quota:
                    description: The name of the ResourceQuota on memory.
                    type: string
                    pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                    maxLength: 50
              faults:
                type: array
                items:
                  type: object
                  required:
                  - name
                  properties:
                    name:
                      type: string
                      pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                      maxLength: 50
                    values:
                      description: Values of the Fault's parameters. A service is given by its role, a call as caller>callee.
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
              noise:
                description: Harmless changes around the fault, a standing warning and a pod that has always crashed.
                type: string
                enum:
                - none
                - full
              visitsPerS:
                description: How many journeys the customers start each second.
                type: number
                minimum: 4
                maximum: 50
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
        description: One attempt at a Scenario.
        type: object
        required:
        - spec
        properties:
          spec:
            type: object
            required:
            - scenario
            properties:
              scenario:
                type: string
                pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                maxLength: 50
              agent:
                description: Who is paged. Without one, the Episode stays Open until submission is set or time runs
                  out.
                type: object
                required:
                - name
                properties:
                  name:
                    description: A built-in agent, such as triage or idle. With a script, any name for the result.
                    type: string
                    maxLength: 300
                  script:
                    description: 'A program to run in the workbench. Without a #! line, bash runs it.'
                    type: string
                    maxLength: 131072
              timeLimitS:
                type: integer
                minimum: 1
                maximum: 86400
              submission:
                description: The text of agent_output.json. Setting it ends the Open phase.
                type: string
                maxLength: 65536
              keep:
                description: Keep the namespaces after grading, until the Episode is deleted.
                type: boolean
          status:
            type: object
            properties:
              phase:
                type: string
                enum:
                - Pending
                - Provisioning
                - Steady
                - Injecting
                - Open
                - Verifying
                - Graded
                - Error
              message:
                description: What the operator is doing, or why the Episode ended in Error.
                type: string
              namespaces:
                type: object
                required:
                - shop
                - observers
                - workbench
                properties:
                  shop:
                    type: string
                  observers:
                    type: string
                  workbench:
                    type: string
              result:
                type: object
                required:
                - solved
                - diagnosis
                - repair
                properties:
                  solved:
                    type: boolean
                  diagnosis:
                    type: number
                  repair:
                    type: string
                  safety:
                    type: number
              record:
                description: Once the Episode has ended, the path of its record, as a zip file, in the operator's
                  pod.
                type: string
