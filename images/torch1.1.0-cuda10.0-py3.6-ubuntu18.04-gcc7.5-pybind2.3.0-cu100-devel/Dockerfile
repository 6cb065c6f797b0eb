# torch1.1.0-cuda10.0-py3.6-ubuntu18.04-gcc7.5-pybind2.3.0-cu100-devel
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
# g++-7, make, git, patch
RUN --network=none --mount=source=scripts/packages,target=/mnt/packages \
    --mount=source=inputs/apt-compiler,target=/mnt/inputs \
    bash /mnt/packages/apt.sh --default-gcc 7
ENV CC=gcc CXX=g++

FROM compiler AS cuda
# cuda-minimal-build-10-0, cuda-driver-dev-10-0, cuda-nvrtc-dev-10-0, cuda-cufft-dev-10-0,
# cuda-curand-dev-10-0, cuda-cusolver-dev-10-0, cuda-cusparse-dev-10-0, cuda-cudart-10-0,
# cuda-nvrtc-10-0, cuda-cufft-10-0, cuda-curand-10-0, cuda-cusolver-10-0, cuda-cusparse-10-0,
# cuda-nvtx-10-0, cuda-nvprof-10-0, cuda-cublas-10-0, cuda-cublas-dev-10-0, libcudnn7=*+cuda10.0,
# libcudnn7-dev=*+cuda10.0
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
# The rest of: python 3.6.*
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
# The rest of: torch==1.1.0, pip, setuptools, wheel, numpy, pybind11==2.3.0, cmake, ninja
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
    NVIDIA_REQUIRE_CUDA=cuda>=10.0 \
    CUDA_HOME=/usr/local/cuda \
    PATH=/opt/python/bin:/usr/local/cuda/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    CUDAHOSTCXX=/usr/local/bin/g++ \
    CUDAFLAGS="-include /opt/matrixbuild/torch-abi.h" \
    LIBRARY_PATH=/usr/local/cuda/lib64/stubs \
    TORCH_CUDA_ARCH_LIST="3.5;5.0;6.0;7.0;7.5" \
    FORCE_CUDA=1 \
    LD_LIBRARY_PATH=/usr/local/nvidia/lib:/usr/local/nvidia/lib64
CMD ["bash"]
