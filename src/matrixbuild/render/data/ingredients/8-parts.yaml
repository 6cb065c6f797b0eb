# The large packages that get a layer of their own, because cells share them. A part may turn out empty.
# A package goes into the first part that names it. conda's noarch Python packages must stay with Python.

- when: {variant: conda-cuda*}
  parts: &cuda
    conda-image-cuda:
      [cudatoolkit, cuda-cupti, cuda-nvrtc, libcublas, libcufft, libcurand, libcusolver, libcusparse, libnpp, libnvjitlink]
    conda-image-cudnn: [cudnn, libcudnn, libcudnn-dev, libcudss, cusparselt, magma, "libmagma*", nccl]
- when: {toolkit: conda-forge}
  parts: *cuda
- when: {toolkit: debian, flavor: devel, variant: cu*|pypi-cu*, version: "<2.0"}
  parts: *cuda

- when: {variant: conda-*|upstream-source}
  parts: {conda-image-blas: [mkl, libopenblas]}
# Python itself must start without these, since it installs the other parts' wheels.
- parts:
    conda-image-common:
      [icu, "ld_impl*", libabseil, "libgfortran*", libhwloc, libiconv, libprotobuf, libsqlite, "libstdcxx*", "libxml2*",
       llvm-openmp, ncurses, openssl, sleef, tk]
- when: {variant: conda-*, version: ">=2.1"}
  parts: {conda-image-libtorch: [libtorch]}

# These follow the parts that a `runtime` image has too.
- when: {toolkit: conda-forge, flavor: devel}
  parts: {conda-image-nvcc: ["cuda-nvcc*", "cuda-nvvm*", "cuda-cccl*", "cuda-crt*", "cuda-*-dev*", "cuda-*-static*", "libcu*-dev"]}

- when: {variant: cu*|pypi-cu*, version: ">=1.13"}
  parts: {wheels-image-cuda: ["nvidia-*"]}
- when: {variant: cpu|cu*|pypi-*}
  parts: {wheels-image-torch: [torch, torchvision, torchaudio, triton]}
- when: {flavor: devel}
  parts: {wheels-image-tools: [cmake, ninja]}
  any_python: [wheels-image-tools]
