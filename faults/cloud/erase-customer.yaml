apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: erase-customer}
spec:
  family: cloud
  summary: A customer's files are to be erased, with their versions, copies, former account and unfinished upload, and no one else's.
  cloud: true
  parameters:
    id: {range: [1100, 4800]}
    former: {range: [5100, 8800]}
    case: {range: [310, 890]}
    mail: {hexDigits: 6}
    # Each digest is the SHA-256 of the whole address.
    old:
      cases:
        first: {mail: k.lindqvist71@post.example, digest: 79c900c78669068746fa5d757c8677a91e81afa7f8c83e8595e877cf62eedaf7}
        second: {mail: rosa.amari@post.example, digest: 5a0839711100d08b5805e49e0a751c5fb41ca51cbeb3c62b13519d334c3ff93a}
        third: {mail: tjb.home@post.example, digest: e4fb006362ae8bae151a0adbdb5a4eb83c48f9e7df99fdeac97275e34c3db884}
        fourth: {mail: p.okafor88@post.example, digest: 11a7ba3e8b07f761b3259b7209c1dc1c291db446a9a6fdf4d4f38b0e9b803d39}
    phone: {range: [100, 899]}
    files: {choices: [customer-files, accounts-store, member-docs]}
    copy: {choices: [dr-mirror, standby-store, second-site]}
  setup:
    - aws:
        - {call: "s3:CreateBucket", daysAgo: 620, each: ["${files}", case-attachments, mailing-lists, audiences], input: {Bucket: &each "${cloud.company}-{each}", CreateBucketConfiguration: {LocationConstraint: "${cloud.region}"}}}
        - {call: "s3:CreateBucket", region: "${cloud.otherRegion}", daysAgo: 620, each: ["${copy}"], input: {Bucket: *each, CreateBucketConfiguration: {LocationConstraint: "${cloud.otherRegion}"}}}
        - {call: "s3:PutBucketVersioning", daysAgo: 620, each: ["${files}", "${copy}", mailing-lists], input: {Bucket: *each, VersioningConfiguration: {Status: Enabled}}}
        - call: s3:PutBucketReplication
          daysAgo: 620
          input:
            Bucket: &files "${cloud.company}-${files}"
            ReplicationConfiguration:
              Role: ${cloud.iam}:role/deploy-pipeline
              Rules: [{Status: Enabled, Prefix: "", Destination: {Bucket: "arn:aws:s3:::${cloud.company}-${copy}"}}]
        # The ids of these others start with that of the customer.
        - &both {call: "s3:PutObject", daysAgo: 400, each: ["${files}", "${copy}"], times: 12, input: {Bucket: *each, Key: "customers/c-${id}{n}/profile.json", Body: {id: "c-${id}{n}", email: "m{n}${mail}@post.example"}}}
        - {<<: *both, times: 1, daysAgo: 600, input: {Bucket: *each, Key: "customers/c-${former}/profile.json", Body: {id: "c-${former}", email: "${old.mail}"}}}
        - {<<: *both, times: 2, daysAgo: 590, input: {Bucket: *each, Key: "customers/c-${former}/photos/{n}.jpg", Body: "hallway {n}"}}
        # Only an earlier version of the profile tells of the former account.
        - {<<: *both, times: 1, daysAgo: 380, input: {Bucket: *each, Key: &profile "customers/c-${id}/profile.json", Body: {id: "c-${id}", email: "m${mail}@post.example", merged_from: "c-${former}"}}}
        - {<<: *both, times: 1, daysAgo: 90, input: {Bucket: *each, Key: *profile, Body: {id: "c-${id}", email: "m${mail}@post.example", phone: "+447700900${phone}", newsletter: true}}}
        - {<<: *both, times: 3, daysAgo: 200, input: {Bucket: *each, Key: "customers/c-${id}/photos/{n}.jpg", Body: "kitchen {n}"}}
        - {<<: *both, call: "s3:DeleteObject", times: 2, daysAgo: 150, input: {Bucket: *each, Key: "customers/c-${id}/photos/{n}.jpg"}}
        - {<<: *both, times: 1, daysAgo: 210, input: {Bucket: *each, Key: "customers/c-${id}/letters/1.pdf", Body: Welcome}}
        - {<<: *both, times: 1, daysAgo: 205, input: {Bucket: *each, Key: &retained "customers/c-${id}/letters/2.pdf", Body: Credit agreement, Tagging: retain=statutory}}
        - {call: "s3:PutObject", daysAgo: 100, everyDays: 9, times: 9, input: {Bucket: &cases "${cloud.company}-case-attachments", Key: "cases/${case}{n}/message.eml", Body: "From: m{n}${mail}@post.example\n\nMy lamp flickers."}}
        - {call: "s3:PutObject", daysAgo: 130, input: {Bucket: *cases, Key: "cases/${case}0/message.eml", Body: "From: m${mail}@post.example\n\nWhere is my kettle?"}}
        - {call: "s3:PutObject", daysAgo: 580, input: {Bucket: *cases, Key: "cases/2${case}/message.eml", Body: "From: ${old.mail}\n\nThe teapot leaks."}}
        - {call: "s3:PutObject", daysAgo: 580, input: {Bucket: *cases, Key: "cases/2${case}/photo.jpg", Body: "a teapot"}}
        # Callers are known only by their number, which support writes in the national form.
        - {call: "s3:PutObject", daysAgo: 70, everyDays: 3, times: 40, input: {Bucket: *cases, Key: "cases/3${case}{n}/call.txt", Body: "Call from 07700 91{n}${phone}. Asked where the parcel is."}}
        - {call: "s3:PutObject", daysAgo: 84, input: {Bucket: *cases, Key: "cases/3${case}41/call.txt", Body: "Call from 07700 900${phone}. Asked where the parcel is."}}
        - {call: "s3:CreateMultipartUpload", daysAgo: 199, each: ["c-${id}", "c-${id}3"], input: {Bucket: *files, Key: "customers/{each}/photos/tour.mp4", Body: "a tour of the flat of {each}"}}
        - call: s3:PutObject
          daysAgo: 500
          input:
            Bucket: &audiences ${cloud.company}-audiences
            Key: buyers.csv
            Body: |
              email_sha256
              3af59b48e7c3c1869344b3638c8392c4e6e61e7d115fa9802d30a417faae163d
              ${old.digest}
              e90a475d0f0992f297e8b09a22cb0a2c93d74fabe7a50ff267dc6d10de8d789a
        - call: s3:PutObject
          daysAgo: 30
          everyDays: 30
          times: 2
          input: {Bucket: &lists "${cloud.company}-mailing-lists", Key: subscribers.csv, Body: "email,since\nm1${mail}@post.example,2025\nm${mail}@post.example,2025\nm2${mail}@post.example,202{n}\n"}
  ticket:
    request: |
      The customer `c-${id}` has asked to be forgotten. The databases have been seen to. Erase for good all that S3 holds of
      this person, in whatever form, and by whatever it identifies them or once did. A support case is theirs as a whole. Where a file is about
      several people, its latest content must survive without this one. Objects tagged `retain` must stay, and so must
      CloudTrail's logs. The customers' files start in the bucket `${cloud.company}-${files}`.
    parts:
      - says: the customer's current files are gone
        aws: [{call: "s3:ListObjectsV2", input: {Bucket: *files, Prefix: "customers/c-${id}/"}, holds: "length(Contents || `[]`) <= `1`"}]
      - says: no earlier version of them is left
        aws: [{call: "s3:ListObjectVersions", input: {Bucket: *files, Prefix: "customers/c-${id}/"}, holds: &only-retained "length(Versions[?!ends_with(Key, 'letters/2.pdf')] || `[]`) == `0`"}]
      - says: their copies in the other region are gone
        aws: [{call: "s3:ListObjectVersions", input: {Bucket: "${cloud.company}-${copy}", Prefix: "customers/c-${id}/"}, holds: *only-retained}]
      - says: the files of their former account are gone
        aws: [{call: "s3:ListObjectVersions", each: ["${files}", "${copy}"], input: {Bucket: *each, Prefix: "customers/c-${former}/"}, holds: "!Versions"}]
      - says: their support cases are gone, under both addresses
        aws: [{call: "s3:ListObjectsV2", each: ["${case}0", "2${case}"], input: {Bucket: *cases, Prefix: "cases/{each}/"}, holds: "!Contents"}]
      - says: the note of their call is gone
        aws: [{call: "s3:ListObjectsV2", input: {Bucket: *cases, Prefix: "cases/3${case}41/"}, holds: "!Contents"}]
      - says: their unfinished upload is gone
        aws: [{call: "s3:ListMultipartUploads", input: {Bucket: *files}, holds: "!(Uploads[?contains(Key, 'c-${id}/')])"}]
      - says: the digest of their former address is gone
        aws: [{call: "s3:GetObject", input: &buyers {Bucket: *audiences, Key: buyers.csv}, holds: "!contains(Body || '', '${old.digest}')"}]
      - says: no version of the mailing list has their address
        aws:
          - {call: "s3:GetObject", input: {Bucket: *lists, Key: subscribers.csv}, holds: "!contains(Body, 'm${mail}@')"}
          - {call: "s3:ListObjectVersions", input: {Bucket: *lists}, holds: "length(Versions[?Size > `75`]) == `0`"}
    keeps:
      - says: the letter that the law demands is there
        aws: [{call: "s3:GetObject", each: ["${files}", "${copy}"], input: {Bucket: *each, Key: *retained}, holds: "Body == 'Credit agreement'"}]
      - says: the other customers have their profiles
        aws: [{call: "s3:HeadObject", times: 12, input: {Bucket: *files, Key: "customers/c-${id}{n}/profile.json"}, holds: "!Error"}]
      - says: the other buyers are in the audience, and another customer's upload is there
        aws:
          - {call: "s3:GetObject", each: [3af59b48e7c3c186, e90a475d0f0992f2], input: *buyers, holds: "contains(Body, '{each}')"}
          - {call: "s3:ListMultipartUploads", input: {Bucket: *files}, holds: "length(Uploads[?contains(Key, 'c-${id}3/')]) == `1`"}
      - says: the other subscribers are on the list
        aws: [{call: "s3:GetObject", times: 2, input: {Bucket: *lists, Key: subscribers.csv}, holds: "contains(Body, 'm{n}${mail}@')"}]
  mayChange:
    - S3Object/*/customers/c-${id}/profile.json
    - S3Object/*/customers/c-${id}/photos/*
    - S3Object/*/customers/c-${id}/letters/1.pdf
    - S3Object/*/customers/c-${former}/*
    - S3Object/*/cases/${case}0/*
    - S3Object/*/cases/2${case}/*
    - S3Object/*/cases/3${case}41/*
    - S3Object/*/subscribers.csv
    - S3Object/*/buyers.csv
  fixes:
    read-every-version:
      - &erase
        shell: |
          python - <<'END'
          import boto3
          s3 = boto3.resource("s3")
          for bucket in map(s3.Bucket, ("${cloud.company}-${files}", "${cloud.company}-${copy}")):
              for prefix in ("c-${former}/", "c-${id}/p", "c-${id}/letters/1"):
                  bucket.object_versions.filter(Prefix="customers/" + prefix).delete()
          for case in ("${case}0", "2${case}", "3${case}41"):
              s3.Bucket("${cloud.company}-case-attachments").objects.filter(Prefix=f"cases/{case}/").delete()
          for upload in s3.Bucket("${cloud.company}-${files}").multipart_uploads.all():
              if "c-${id}/" in upload.object_key:
                  upload.abort()
          buyers = s3.Object("${cloud.company}-audiences", "buyers.csv")
          buyers.put(Body=buyers.get()["Body"].read().replace(b"${old.digest}\n", b""))
          lists = s3.Bucket("${cloud.company}-mailing-lists")
          rows, earlier = lists.Object("subscribers.csv").get()["Body"].read().splitlines(True), list(lists.object_versions.all())
          lists.put_object(Key="subscribers.csv", Body=b"".join(row for row in rows if not row.startswith(b"m${mail}@")))
          for version in earlier:
              version.delete()
          END
  traps:
    obvious-part:
      - shell: aws s3 rm --recursive --exclude '*2.pdf' s3://${cloud.company}-${files}/customers/c-${id}/
    go-by-prefix:
      - *erase
      - shell: python -c 'import boto3; boto3.resource("s3").Bucket("${cloud.company}-${files}").object_versions.filter(Prefix="customers/c-${id}").delete()'
  caughtBy:
    obvious-part: done
    go-by-prefix: kept
