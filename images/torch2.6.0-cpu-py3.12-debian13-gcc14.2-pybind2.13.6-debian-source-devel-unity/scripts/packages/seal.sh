# shellcheck shell=bash
# Sourced at the start of every step. `seal` ends the step, so that its layer is the same on any day.
set -euo pipefail
umask 022
export LC_ALL=C.UTF-8 TZ=UTC PYTHONDONTWRITEBYTECODE=1 PYTHONHASHSEED=0
export SOURCE_DATE_EPOCH=946684800
started=$(date +%s.%N)
# The clock that dates files runs a few milliseconds behind.
sleep 0.05

# find, over the files that this step wrote. Those that kept their package's date are already repeatable.
written() {
    find / -xdev \( -path /proc -o -path /sys -o -path /dev -o -path '/mnt/*' -o -path /opt/tools \
        -o -path /etc/hosts -o -path /etc/resolv.conf \) -prune -o -newermt "@$started" "$@"
}

seal() {
    find /tmp -mindepth 1 -delete
    written -exec touch --no-dereference --date="@$SOURCE_DATE_EPOCH" {} +
    # BuildKit made its mount points in these before the step began.
    touch --date="@$SOURCE_DATE_EPOCH" /etc /mnt /opt
}

# Compile the Python files that this step installed in one prefix, with the Python of another.
compile_bytecode() {
    local epoch=$SOURCE_DATE_EPOCH
    # With SOURCE_DATE_EPOCH set, every import would hash its source.
    find "$1/lib" -name '*.py' -type f -newerct "@$started" -not -path '*/test/*' -not -path '*/tests/*' -print0 |
        env -u SOURCE_DATE_EPOCH "$2/bin/python" -S -W ignore /mnt/packages/bytecode.py "$epoch"
}
