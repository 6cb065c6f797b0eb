# torch1.7.1-cuda11.0-py3.8-ubuntu20.04-gcc9.4-pybind2.6.1-cu110-devel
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
# g++-9, make, git, patch
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/apt-compiler,target=/mnt/inputs \
    bash /mnt/packages/apt.sh --default-gcc 9
ENV CC=gcc CXX=g++

FROM compiler AS cuda
# cuda-minimal-build-11-0, cuda-driver-dev-11-0, cuda-nvrtc-dev-11-0, libcufft-dev-11-0,
# libcurand-dev-11-0, libcusolver-dev-11-0, libcusparse-dev-11-0, cuda-cudart-11-0, cuda-nvrtc-11-0,
# libcufft-11-0, libcurand-11-0, libcusolver-11-0, libcusparse-11-0, cuda-nvtx-11-0, cuda-nvprof-11-0,
# libcublas-11-0, libcublas-dev-11-0, libcudnn8=*+cuda11.0, libcudnn8-dev=*+cuda11.0
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/apt-cuda,target=/mnt/inputs \
    bash /mnt/packages/apt.sh --host-driver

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
# The rest of: python 3.8.*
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
# The rest of: torch==1.7.1, pip, setuptools, wheel, numpy, pybind11==2.6.1, cmake, ninja
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/wheels-image,target=/mnt/inputs \
    --mount=from=tools,source=/opt/tools,target=/opt/tools \
    --mount=from=conda-image,source=/out/opt/python,target=/opt/python \
    bash /mnt/packages/wheels.sh --part

FROM cuda AS image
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
    NVIDIA_REQUIRE_CUDA=cuda>=11.0 \
    CUDA_HOME=/usr/local/cuda \
    PATH=/opt/python/bin:/usr/local/cuda/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    CUDAHOSTCXX=/usr/local/bin/g++ \
    CUDAFLAGS="-include /opt/matrixbuild/torch-abi.h" \
    LIBRARY_PATH=/usr/local/cuda/lib64/stubs \
    TORCH_CUDA_ARCH_LIST="3.7;5.0;6.0;7.0;7.5;8.0" \
    FORCE_CUDA=1 \
    LD_LIBRARY_PATH=/usr/local/nvidia/lib:/usr/local/nvidia/lib64
CMD ["bash"]
