#!/bin/bash
# The repair depends on the episode, so the environment writes it when this folder is uploaded.
exec bash /solution/reference.sh
