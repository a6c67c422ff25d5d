#!/bin/bash
echo "The cluster grades this task. Give harbor run --verifier kubedrill.harbor.plugin:LiveVerifier" >&2
exit 1
