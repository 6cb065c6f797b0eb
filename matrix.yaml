registry: ghcr.io/example/pytorch

# Entries that name their sources give the same cell whatever MATRIXBUILD_SOURCES says.
matrix:
  # DANet needs this 2018 commit. Its users built it with CUDA 8.0, cuDNN 7, system NCCL and Python 3.6.
  - ubuntu: 16.04
    cuda: 8.0
    gcc: 5.4
    python: 3.6
    torch: fd25a2a
    sources: &upstream [ubuntu, nvidia, pytorch, github, conda-forge, pypi]

  # off-belief-learning casts a ScriptModule in a plain CMake project that has its own pybind11.
  - {ubuntu: 20.04, cuda: 11.3, python: 3.7, torch: 1.10.2, pybind: [2.6.2, 2.9.1], sources: *upstream}

  # ELF OpenGo's checkpoint needs torch 0.4.1, and nvcc 9.0 needs gcc 5.4: gcc 6 fails in <tuple>.
  - {ubuntu: 16.04, cuda: 9.0, gcc: 5.4, python: 3.6, torch: 0.4.1, sources: *upstream}

  # apex on Ubuntu 18.04. Its default gcc 7 is too new for CUDA 9.0, and suits CUDA 10.0.
  - {ubuntu: 18.04, cuda: 9.0, gcc: 5.5, python: 3.6, torch: 1.1.0, sources: *upstream}
  - {ubuntu: 18.04, cuda: 10.0, python: 3.6, torch: 1.1.0, sources: *upstream}

  # SoftPool compiles a CUDA extension, so it needs nvcc and one clean CUDA_HOME.
  - {ubuntu: 20.04, cuda: 11.0, gcc: 9, python: 3.8, torch: 1.7.1, sources: *upstream}

  # A spread of eras, with PyTorch's own wheels and NVIDIA's toolkits.
  - {ubuntu: 18.04, cuda: 10.1, torch: 1.4.0, sources: *upstream}
  - {ubuntu: 22.04, cuda: 11.7, torch: 1.13.1, sources: *upstream}
  - {ubuntu: 22.04, cuda: 11.8, torch: 2.1.2, sources: *upstream}
  - {ubuntu: 24.04, cuda: 12.8, torch: 2.8.0, sources: *upstream}
  - {ubuntu: 24.04, cuda: [13.2, none], torch: 2.16.0, sources: *upstream}

  # The same tool where only Debian, conda-forge and PyPI are mirrored.
  - {cuda: 11.3, torch: 1.10.2, sources: &mirrored [debian, conda-forge, pypi]}
  - {cuda: none, torch: 1.10.2, python: 3.7, sources: *mirrored}
  - {cuda: none, torch: 1.13.1, sources: *mirrored}
  - {cuda: none, torch: 2.6.0, from-source: true, unity: true, sources: *mirrored}
