#!/bin/bash
# Compiles the PyTorch tree in /mnt/source into a wheel in /out. The switches are in the environment.
set -euo pipefail
shopt -s nullglob
umask 022
export HOME=/build/home
mkdir "$HOME"

# Paths are the same for every build, so that the compiler cache hits.
descriptions=(/mnt/source/*.dsc)
if [ ${#descriptions[@]} -gt 0 ]; then
    dpkg-source --no-check --no-copy --extract "${descriptions[0]}" /build/pytorch
else
    mkdir /build/pytorch
    for archive in /mnt/source/*.tar; do
        tar -xf "$archive" -C /build/pytorch
    done
    for archive in /mnt/source/*.orig.tar.*; do
        tar -xf "$archive" -C /build/pytorch --strip-components=1
    done
fi
cd /build/pytorch

for step in /opt/compile/prepare/*; do
    echo "Preparing the tree: ${step##*/}"
    case $step in
    *.patch) patch --strip=1 --forward --batch --fuzz=0 --input="$step" ;;
    *.sh) bash -euo pipefail "$step" ;;
    esac
done

if grep -qs 'build-backend.*scikit_build_core' pyproject.toml; then
    CMAKE_BUILD_PARALLEL_LEVEL=$MAX_JOBS python -m build --wheel --no-isolation --skip-dependency-check --outdir /out
else
    python setup.py bdist_wheel --dist-dir /out
fi
