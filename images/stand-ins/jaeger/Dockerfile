FROM scratch
COPY programs/jaeger-all-in-one /go/bin/all-in-one-linux
ENTRYPOINT ["/go/bin/all-in-one-linux"]
