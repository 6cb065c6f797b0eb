#!/bin/bash
# Usage: wheels.sh [--part [--any-python]]
# Installs the wheels in /mnt/inputs into /opt/python, or as a part into /out/opt/python.
. /mnt/packages/seal.sh
shopt -s nullglob
wheels=(/mnt/inputs/*/*.whl)
prefix=/opt/python
options=()
if [ "${1:-}" = --part ]; then
    prefix=/out/opt/python
    options=(--prefix "$prefix")
    mkdir -p $prefix
fi

if [ ${#wheels[@]} -gt 0 ]; then
    HOME=/tmp /opt/tools/env/bin/uv pip install --quiet --no-config --offline --no-index --no-deps \
        --no-installer-metadata --cache-dir /tmp/uv --link-mode hardlink --python /opt/python/bin/python \
        ${options[@]+"${options[@]}"} "${wheels[@]}"
    rm -f $prefix/.lock
    if [ "${2:-}" = --any-python ]; then
        # With no version in its paths and no bytecode, the layer is the same for every Python.
        mv $prefix/lib/python3.* $prefix/lib/python3
    else
        compile_bytecode $prefix /opt/python
    fi
fi
seal
