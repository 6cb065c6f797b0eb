# torch2.16.0-cpu-py3.14-ubuntu24.04-gcc13.3-pybind3.1.0-cpu-devel
# Written by matrixbuild. It builds with no network: lock.json names every file under inputs/.

FROM scratch AS base
ADD inputs/base/*/*.tar /
ENV PATH=/opt/python/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    LANG=C.UTF-8

# Installers. Later steps mount them, so they stay out of the image.
FROM base AS tools
ADD inputs/installer/*/*.tar.bz2 /opt/tools/installer/
# uv 0.12.*, ccache 4.*, lbzip2 2.5.*
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/conda-tools,target=/mnt/inputs \
    bash /mnt/packages/conda.sh /opt/tools/env

FROM base AS system
# ca-certificates, libgomp1
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/apt-system,target=/mnt/inputs \
    bash /mnt/packages/apt.sh

FROM system AS compiler
# g++-13, make, git, patch
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/apt-compiler,target=/mnt/inputs \
    bash /mnt/packages/apt.sh --default-gcc 13
ENV CC=gcc CXX=g++

# The parts of /opt/python. Each is installed by itself into /out, so that they are built at once,
# and are the same layer in every cell that has those packages.
FROM base AS conda-image-common
# icu, ld_impl*, libabseil, libgfortran*, libhwloc, libiconv, libprotobuf, libsqlite, libstdcxx*,
# libxml2*, llvm-openmp, ncurses, openssl, sleef, tk
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/conda-image-common,target=/mnt/inputs \
    --mount=from=tools,source=/opt/tools,target=/opt/tools \
    bash /mnt/packages/conda.sh /opt/python --part

FROM base AS conda-image
# The rest of: python 3.14.*
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/conda-image,target=/mnt/inputs \
    --mount=from=tools,source=/opt/tools,target=/opt/tools \
    bash /mnt/packages/conda.sh /opt/python --part

FROM base AS wheels-image-torch
# torch, torchvision, torchaudio, triton
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/wheels-image-torch,target=/mnt/inputs \
    --mount=from=tools,source=/opt/tools,target=/opt/tools \
    --mount=from=conda-image,source=/out/opt/python,target=/opt/python \
    bash /mnt/packages/wheels.sh --part

FROM base AS wheels-image-tools
# cmake, ninja
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/wheels-image-tools,target=/mnt/inputs \
    --mount=from=tools,source=/opt/tools,target=/opt/tools \
    --mount=from=conda-image,source=/out/opt/python,target=/opt/python \
    bash /mnt/packages/wheels.sh --part --any-python

FROM base AS wheels-image
# The rest of: torch==2.16.0, pip, setuptools, wheel, numpy, pybind11==3.1.0, cmake, ninja
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/wheels-image,target=/mnt/inputs \
    --mount=from=tools,source=/opt/tools,target=/opt/tools \
    --mount=from=conda-image,source=/out/opt/python,target=/opt/python \
    bash /mnt/packages/wheels.sh --part

FROM compiler AS image
COPY --link --from=conda-image-common /out/ /
COPY --link --from=conda-image /out/ /
COPY --link --from=wheels-image-torch /out/ /
COPY --link --from=wheels-image-tools /out/ /
COPY --link --from=wheels-image /out/ /
# pybind11, which cells differ in most often, and any wheel that replaces a conda package.
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/wheels-image-final,target=/mnt/inputs \
    --mount=from=tools,source=/opt/tools,target=/opt/tools \
    bash /mnt/packages/wheels.sh
# Writes /opt/matrixbuild: stable paths to torch and pybind11, and the installed torch's C++ ABI.
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=scripts/install,target=/mnt/install \
    bash /mnt/packages/sealed.sh python /mnt/install/wire_torch.py
ENV PIP_CONSTRAINT=/opt/matrixbuild/constraints.txt \
    UV_CONSTRAINT=/opt/matrixbuild/constraints.txt \
    PYTHONNOUSERSITE=1 \
    USER=user \
    XDG_CACHE_HOME=/tmp/.cache \
    CMAKE_PREFIX_PATH=/opt/matrixbuild/pybind11:/opt/matrixbuild/torch:/opt/python \
    CXXFLAGS="-include /opt/matrixbuild/torch-abi.h"
CMD ["bash"]
