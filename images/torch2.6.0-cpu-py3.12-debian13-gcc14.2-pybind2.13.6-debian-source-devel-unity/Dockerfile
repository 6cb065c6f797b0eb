# torch2.6.0-cpu-py3.12-debian13-gcc14.2-pybind2.13.6-debian-source-devel-unity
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
# g++-14, make, git, patch
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/apt-compiler,target=/mnt/inputs \
    bash /mnt/packages/apt.sh --default-gcc 14
ENV CC=gcc CXX=g++

# A container of this stage compiles inputs/source. Its wheel comes back as inputs/torch.
FROM compiler AS toolchain
# dpkg-dev, flatbuffers-compiler, libblas-dev, libcpuinfo-dev, libeigen3-dev, libflatbuffers-dev,
# libfmt-dev, libfp16-dev, libfxdiv-dev, liblapack-dev, libonnx-dev, libprotobuf-dev, libpsimd-dev,
# libpthreadpool-dev, libsleef-dev, protobuf-compiler, pybind11-dev, libcpp-httplib-dev,
# nlohmann-json3-dev
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/apt-toolchain,target=/mnt/inputs \
    bash /mnt/packages/apt.sh
# python 3.12.*
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/conda-toolchain,target=/mnt/inputs \
    --mount=from=tools,source=/opt/tools,target=/opt/tools \
    bash /mnt/packages/conda.sh /opt/python
# setuptools, wheel, numpy, cmake, ninja, pyyaml, typing-extensions, requests, six, filelock, fsspec,
# jinja2, networkx, sympy
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/wheels-toolchain,target=/mnt/inputs \
    --mount=from=tools,source=/opt/tools,target=/opt/tools \
    bash /mnt/packages/wheels.sh
COPY --from=tools /opt/tools/env /opt/tools
COPY scripts/compile /opt/compile
RUN --network=none install -d -m 1777 /build
ENV SOURCE_DATE_EPOCH=946684800 \
    PYTHONHASHSEED=0 \
    PYTORCH_BUILD_VERSION=2.6.0+debian \
    PYTORCH_BUILD_NUMBER=1 \
    BUILD_TEST=0 \
    CCACHE_DIR=/ccache \
    CCACHE_MAXSIZE=20G \
    CCACHE_COMPILERCHECK=content \
    CCACHE_SLOPPINESS=include_file_ctime,include_file_mtime,locale \
    CMAKE_C_COMPILER_LAUNCHER=/opt/tools/bin/ccache \
    CMAKE_CXX_COMPILER_LAUNCHER=/opt/tools/bin/ccache \
    USE_CUDA=0 \
    USE_SYSTEM_LIBS=ON \
    BLAS=Generic \
    GENERIC_BLAS_LIBRARIES=blas \
    ONNX_NAMESPACE=onnx \
    CXXFLAGS=-I/usr \
    USE_DISTRIBUTED=0 \
    USE_FBGEMM=0 \
    USE_GFLAGS=0 \
    USE_GLOG=0 \
    USE_ITT=0 \
    USE_KINETO=0 \
    USE_MKLDNN=0 \
    USE_NNPACK=0 \
    USE_NUMA=0 \
    USE_PYTORCH_QNNPACK=0 \
    USE_ROCM=0 \
    USE_XNNPACK=0 \
    USE_XPU=0
CMD ["bash", "/opt/compile/compile.sh"]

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
# The rest of: python 3.12.*
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/conda-image,target=/mnt/inputs \
    --mount=from=tools,source=/opt/tools,target=/opt/tools \
    bash /mnt/packages/conda.sh /opt/python --part

FROM base AS wheels-image-tools
# cmake, ninja
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/wheels-image-tools,target=/mnt/inputs \
    --mount=from=tools,source=/opt/tools,target=/opt/tools \
    --mount=from=conda-image,source=/out/opt/python,target=/opt/python \
    bash /mnt/packages/wheels.sh --part --any-python

FROM base AS wheels-image
# The rest of: pip, setuptools, wheel, numpy, pybind11==2.13.6, cmake, ninja, typing-extensions,
# filelock, fsspec, jinja2, networkx, sympy
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/wheels-image,target=/mnt/inputs \
    --mount=from=tools,source=/opt/tools,target=/opt/tools \
    --mount=from=conda-image,source=/out/opt/python,target=/opt/python \
    bash /mnt/packages/wheels.sh --part

FROM base AS torch
# The compiled wheel
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/torch,target=/mnt/inputs \
    --mount=from=tools,source=/opt/tools,target=/opt/tools \
    --mount=from=conda-image,source=/out/opt/python,target=/opt/python \
    bash /mnt/packages/wheels.sh --part

FROM compiler AS image
# libopenblas0-pthread, libcpuinfo0, libpthreadpool0, libsleef3, libfmt-dev, libprotobuf-dev,
# libsleef-dev, libcpp-httplib0.18, libfmt10, libonnx1t64, libprotobuf32t64
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/apt-image,target=/mnt/inputs \
    bash /mnt/packages/apt.sh
COPY --link --from=conda-image-common /out/ /
COPY --link --from=conda-image /out/ /
COPY --link --from=wheels-image-tools /out/ /
COPY --link --from=wheels-image /out/ /
COPY --link --from=torch /out/ /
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
    CXXFLAGS="-include /opt/matrixbuild/torch-abi.h" \
    CPLUS_INCLUDE_PATH=/opt/matrixbuild/pybind11/include
CMD ["bash"]
