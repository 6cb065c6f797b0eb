#!/bin/bash
# Usage: sealed.sh COMMAND...
# Runs a command as one repeatable step.
. /mnt/packages/seal.sh
"$@"
seal
