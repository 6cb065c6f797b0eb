#!/bin/bash
# Usage: compile.sh upstream|cold|warm
# Runs the toolchain's own compile, and leaves its CPU time in /out/times and each compiler's in objects.txt.
set -euo pipefail
install "$(dirname "$0")/timed.sh" /tmp/timed
touch /out/objects.txt
case $1 in
upstream) export CMAKE_C_COMPILER_LAUNCHER=/tmp/timed CMAKE_CXX_COMPILER_LAUNCHER=/tmp/timed ;;
cold) export CCACHE_PREFIX=/tmp/timed CCACHE_RECACHE=1 ;;
warm) export CCACHE_PREFIX=/tmp/timed ;;
esac
bash /opt/compile/compile.sh
times >/out/times
cp -r /build/unity /out/ || true
