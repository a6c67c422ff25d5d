#!/bin/sh
# A model in the Stirrup harness, on the shipped snapshot: examples/model.sh MODEL BASE_URL [FLAG...]
# It needs Python 3.12 or later with the extra `stirrup`, and the key in OPENAI_API_KEY if the endpoint asks for one.
model=$1 url=$2
shift 2
exec kubedrill run sample --agent "stirrup:$model" --base-url "$url" --repeats 1 --out out/model "$@"
