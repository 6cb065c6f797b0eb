# What every compile has in common.

- into: [toolchain]
  wheels: [setuptools, wheel, numpy, cmake, ninja]
  env:
    SOURCE_DATE_EPOCH: "{epoch}"
    PYTHONHASHSEED: 0
    PYTORCH_BUILD_VERSION: "{wheel_version}"
    PYTORCH_BUILD_NUMBER: 1
    BUILD_TEST: 0
    CCACHE_DIR: /ccache
    CCACHE_MAXSIZE: 20G
    CCACHE_COMPILERCHECK: content
    CCACHE_SLOPPINESS: include_file_ctime,include_file_mtime,locale
    CMAKE_C_COMPILER_LAUNCHER: /opt/tools/bin/ccache
    CMAKE_CXX_COMPILER_LAUNCHER: /opt/tools/bin/ccache

# No earlier torch builds for Python 3.11, and later ones sort their sets: pytorch/pytorch#101425.
- {when: {origin: source, version: ">=1.13,<2.1"}, prepare: [sorted-sets.sh]}

# PyYAML had no Linux wheels before 5.4.
- when: {version: "<1.8"}
  into: [toolchain]
  conda: [pyyaml]
- when: {version: ">=1.8"}
  into: [toolchain]
  wheels: [pyyaml]

# What the build scripts import, and what the finished wheel requires.
- when: {origin: source, version: ">=1.7"}
  into: [toolchain, image]
  wheels: [typing-extensions]
- when: {version: ">=1.13"}
  into: [toolchain]
  wheels: [requests, six]
- when: {origin: source, version: ">=2.0"}
  into: [toolchain, image]
  wheels: [filelock, fsspec, jinja2, networkx, sympy]
- when: {origin: source, version: ">=2.5,<2.7"}
  caps: [sympy==1.13.1]

- when: {cuda: none}
  into: [toolchain]
  env: {USE_CUDA: 0}
- when: {cuda: ">=0"}
  into: [toolchain]
  env:
    USE_CUDA: 1
    CUDA_HOME: /usr/local/cuda
    PATH: /opt/python/bin:/usr/local/cuda/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
    CUDAHOSTCXX: /usr/local/bin/g++
    TORCH_CUDA_ARCH_LIST: "{arch_list}"
    CMAKE_CUDA_COMPILER_LAUNCHER: /opt/tools/bin/ccache
