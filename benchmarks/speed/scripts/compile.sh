#!/bin/bash
# Usage: compile.sh plain|cold|warm
# Runs the toolchain's own compile, and leaves its CPU time in /out/times and each compiler's in objects.txt.
set -euo pipefail
install "$(dirname "$0")/timed.sh" /tmp/timed
touch /out/objects.txt
export CCACHE_PREFIX=/tmp/timed
case $1 in
plain) export CCACHE_READONLY_DIRECT=1 ;; # On a miss, ccache hands over to the compiler and does nothing more.
cold) export CCACHE_RECACHE=1 ;;
warm) export CCACHE_READONLY=1 ;; # So that a second run finds what the first one found.
esac
bash /opt/compile/compile.sh
times >/out/times
cp -r /build/unity /out/ || true
