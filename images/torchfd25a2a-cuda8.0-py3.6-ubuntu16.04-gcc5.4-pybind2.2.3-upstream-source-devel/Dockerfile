# torchfd25a2a-cuda8.0-py3.6-ubuntu16.04-gcc5.4-pybind2.2.3-upstream-source-devel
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
# g++-5, make, git, patch
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/apt-compiler,target=/mnt/inputs \
    bash /mnt/packages/apt.sh --default-gcc 5
ENV CC=gcc CXX=g++

FROM compiler AS cuda
# cuda-minimal-build-8-0, cuda-driver-dev-8-0, cuda-nvrtc-dev-8-0, cuda-cufft-dev-8-0,
# cuda-curand-dev-8-0, cuda-cusolver-dev-8-0, cuda-cusparse-dev-8-0, cuda-cudart-8-0, cuda-nvrtc-8-0,
# cuda-cufft-8-0, cuda-curand-8-0, cuda-cusolver-8-0, cuda-cusparse-8-0, cuda-command-line-tools-8-0,
# cuda-cublas-8-0, cuda-cublas-dev-8-0, libcudnn7=*+cuda8.0, libcudnn7-dev=*+cuda8.0,
# libnccl2=*+cuda8.0, libnccl-dev=*+cuda8.0
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/apt-cuda,target=/mnt/inputs \
    bash /mnt/packages/apt.sh --host-driver

# A container of this stage compiles inputs/source. Its wheel comes back as inputs/torch.
FROM cuda AS toolchain
# cuda-nvml-dev-8-0
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/apt-toolchain,target=/mnt/inputs \
    bash /mnt/packages/apt.sh
# python 3.6.*, pyyaml, mkl 2020.4.*, mkl-devel
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/conda-toolchain,target=/mnt/inputs \
    --mount=from=tools,source=/opt/tools,target=/opt/tools \
    bash /mnt/packages/conda.sh /opt/python
# setuptools, wheel, numpy, cmake, ninja, cffi
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/wheels-toolchain,target=/mnt/inputs \
    --mount=from=tools,source=/opt/tools,target=/opt/tools \
    bash /mnt/packages/wheels.sh
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=scripts/cuda,target=/mnt/cuda \
    bash /mnt/cuda/home.sh nvidia
COPY --from=tools /opt/tools/env /opt/tools
COPY scripts/compile /opt/compile
RUN --network=none install -d -m 1777 /build
ENV SOURCE_DATE_EPOCH=946684800 \
    PYTHONHASHSEED=0 \
    PYTORCH_BUILD_VERSION=0.5.0a0+fd25a2a \
    PYTORCH_BUILD_NUMBER=1 \
    BUILD_TEST=0 \
    CCACHE_DIR=/ccache \
    CCACHE_MAXSIZE=20G \
    CCACHE_COMPILERCHECK=content \
    CCACHE_SLOPPINESS=include_file_ctime,include_file_mtime,locale \
    CMAKE_C_COMPILER_LAUNCHER="" \
    CMAKE_CXX_COMPILER_LAUNCHER="" \
    USE_CUDA=1 \
    CUDA_HOME=/usr/local/cuda \
    PATH=/build/bin:/opt/python/bin:/usr/local/cuda/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    CUDAHOSTCXX=/usr/local/bin/g++ \
    TORCH_CUDA_ARCH_LIST="3.5;5.0;6.0" \
    CMAKE_CUDA_COMPILER_LAUNCHER=/opt/tools/bin/ccache \
    CMAKE_PREFIX_PATH=/opt/python \
    CMAKE_INCLUDE_PATH=/opt/python/include \
    CMAKE_LIBRARY_PATH=/opt/python/lib \
    LDFLAGS="-Wl,-rpath,/opt/python/lib -Wl,-z,noexecstack" \
    BLAS=MKL \
    NO_TEST=1 \
    USE_SYSTEM_NCCL=1 \
    NCCL_INCLUDE_DIR=/usr/include \
    NCCL_LIB_DIR=/usr/lib/x86_64-linux-gnu
CMD ["bash", "/opt/compile/compile.sh"]

# The parts of /opt/python. Each is installed by itself into /out, so that they are built at once,
# and are the same layer in every cell that has those packages.
FROM base AS conda-image-blas
# mkl, libopenblas
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/conda-image-blas,target=/mnt/inputs \
    --mount=from=tools,source=/opt/tools,target=/opt/tools \
    bash /mnt/packages/conda.sh /opt/python --part

FROM base AS conda-image-common
# icu, ld_impl*, libabseil, libgfortran*, libhwloc, libiconv, libprotobuf, libsqlite, libstdcxx*,
# libxml2*, llvm-openmp, ncurses, openssl, sleef, tk
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/conda-image-common,target=/mnt/inputs \
    --mount=from=tools,source=/opt/tools,target=/opt/tools \
    bash /mnt/packages/conda.sh /opt/python --part

FROM base AS conda-image
# The rest of: python 3.6.*, mkl 2020.4.*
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
# The rest of: pip, setuptools, wheel, numpy, pybind11==2.2.3, cmake, ninja, cffi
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

FROM cuda AS image
COPY --link --from=conda-image-blas /out/ /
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
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=scripts/cuda,target=/mnt/cuda \
    bash /mnt/cuda/home.sh nvidia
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
    NVIDIA_VISIBLE_DEVICES=all \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    NVIDIA_REQUIRE_CUDA=cuda>=8.0 \
    CUDA_HOME=/usr/local/cuda \
    PATH=/opt/python/bin:/usr/local/cuda/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    CUDAHOSTCXX=/usr/local/bin/g++ \
    CUDAFLAGS="-include /opt/matrixbuild/torch-abi.h" \
    LIBRARY_PATH=/usr/local/cuda/lib64/stubs \
    TORCH_CUDA_ARCH_LIST="3.5;5.0;6.0" \
    FORCE_CUDA=1 \
    LD_LIBRARY_PATH=/usr/local/nvidia/lib:/usr/local/nvidia/lib64
CMD ["bash"]
