#!/bin/bash
# Usage: conda.sh PREFIX [--part]
# Installs the conda packages in /mnt/inputs. A part is then moved below /out.
. /mnt/packages/seal.sh
shopt -s nullglob
prefix=$1
packages=(/mnt/inputs/*/*)
lbzip2=/opt/tools/env/bin/lbzip2

# Unpack a .tar.bz2 where micromamba looks for its own work. lbzip2 takes 60% of the time on one core.
# With a thread for every core it takes twice the CPU, which the other stages need.
unpack() {
    local folder=/tmp/conda/pkgs/file/${1%.tar.bz2} origin
    origin="\"url\": \"file://$1\", \"fn\": \"${1##*/}\", \"size\": $(stat -c %s "$1"),"
    mkdir -p "$folder"
    $lbzip2 -n $((($(nproc) + 1) / 2)) -dc "$1" | tar -x --no-same-owner -C "$folder"
    sed "1s|{|{$origin|" "$folder/info/index.json" >"$folder/info/repodata_record.json"
}

mkdir -p "$prefix"
if [ ${#packages[@]} -gt 0 ]; then
    if [ -x $lbzip2 ]; then
        for package in /mnt/inputs/*/*.tar.bz2; do
            unpack "$package"
        done
    fi
    printf '%s\n' @EXPLICIT "${packages[@]/#/file://}" >/tmp/packages.txt
    HOME=/tmp /opt/tools/installer/bin/micromamba create --yes --quiet --offline --no-rc --no-pyc \
        --safety-checks disabled --root-prefix /tmp/conda --prefix "$prefix" --file /tmp/packages.txt
    : >"$prefix/conda-meta/history"
fi

# conda's own linker cannot read the system's libraries, and distutils would prefer it.
rm -f "$prefix/compiler_compat/ld"
if [ -x "$prefix/bin/python" ]; then
    tag=$("$prefix/bin/python" -S -c 'import sys; print(sys.implementation.cache_tag)')
    find "$prefix" -name '*.pyc' \( -not -name "*.$tag.pyc" -o -path '*/test/*' -o -path '*/tests/*' \) -delete
    compile_bytecode "$prefix" "$prefix"
fi
if [ "${2:-}" = --part ]; then
    mkdir -p /out/opt
    mv "$prefix" /out/opt/
fi
seal
