# The operating system, the compiler and Python. `Ingredient` in render/ingredients.py describes an entry.
# Every entry that fits a cell applies, in file order; a later value of a variable wins.

- when: {os: ubuntu*}
  archives:
    - {source: ubuntu, suite: "{codename}", components: [main, universe]}
    - {source: ubuntu, suite: "{codename}-updates", components: [main, universe]}
- when: {os: debian*}
  archives:
    - {source: debian, suite: "{codename}", components: [main]}
    - {source: debian, suite: "{codename}-updates", components: [main]}
    - {source: debian-security, suite: "{codename}-security", components: [main]}

- into: [tools]
  conda: [uv 0.12.*, ccache 4.*, lbzip2 2.5.*]
- into: [system]
  apt: [ca-certificates, libgomp1]
- into: [compiler]
  apt: ["g++-{gcc_suffix}", make, git, patch]
  env: {GCC_VERSION: "{gcc_suffix}"}
- into: [image, toolchain]
  conda: ["python {python}.*"]

# What every image has. torch.utils.cpp_extension imports setuptools.
- into: [image]
  wheels: [pip, setuptools, wheel, numpy, "pybind11=={pybind}"]
  undated: [pip, pybind11, pybind11-global]
  env:
    PIP_CONSTRAINT: /opt/matrixbuild/constraints.txt
    UV_CONSTRAINT: /opt/matrixbuild/constraints.txt
    PYTHONNOUSERSITE: 1
    # So that the image works as a user whom it does not know, and who has no home.
    USER: user
    XDG_CACHE_HOME: /tmp/.cache

# What compiles an extension.
- when: {flavor: devel}
  into: [image]
  wheels: [cmake, ninja]
  env: &build-environment
    # pybind11 is first, because conda-forge's torch leads to a pybind11 of its own.
    CMAKE_PREFIX_PATH: /opt/matrixbuild/pybind11:/opt/matrixbuild/torch:/opt/python
    CXXFLAGS: -include /opt/matrixbuild/torch-abi.h
- into: [probe]
  env: *build-environment
