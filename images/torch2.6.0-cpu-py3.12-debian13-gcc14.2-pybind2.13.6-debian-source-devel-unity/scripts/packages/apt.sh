#!/bin/bash
# Usage: apt.sh [--host-driver | --default-gcc VERSION]
# Installs the .deb files in /mnt/inputs.
. /mnt/packages/seal.sh
shopt -s nullglob
packages=(/mnt/inputs/*/*.deb)

if [ "${1:-}" = --host-driver ]; then
    install -D -m 644 /mnt/packages/host-driver.control /tmp/driver/DEBIAN/control
    dpkg-deb --build /tmp/driver /tmp/driver.deb
    dpkg --install /tmp/driver.deb
fi

DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends -o Dpkg::Use-Pty=0 \
    -o Dpkg::Options::=--force-unsafe-io -o APT::Sandbox::User=root ${packages[@]+"${packages[@]}"}

if [ "${1:-}" = --default-gcc ]; then
    for pair in gcc:gcc cc:gcc g++:g++ c++:g++; do
        ln -s "/usr/bin/${pair#*:}-$2" "/usr/local/bin/${pair%:*}"
    done
fi

find /var/log /var/cache/apt -type f -delete
rm -f /var/cache/ldconfig/aux-cache /var/cache/debconf/*-old /var/lib/dpkg/*-old
seal
