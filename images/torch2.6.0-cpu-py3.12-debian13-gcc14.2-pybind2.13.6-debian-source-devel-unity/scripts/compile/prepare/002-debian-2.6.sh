# shellcheck shell=bash disable=SC2016
# Debian's patches prepare libraries for /usr/lib. In a wheel they need their rpath, and only one copy each.
sed -i 's|^set(CMAKE_INSTALL_RPATH "")|set(CMAKE_INSTALL_RPATH "$ORIGIN")|' cmake/Dependencies.cmake
sed -i '/option(HAVE_SOVERSION/s/ON)/OFF)/' CMakeLists.txt
# They also fix the version, which would hide the commit.
sed -i "s|return version + '+debian'|return os.environ['PYTORCH_BUILD_VERSION']|" tools/generate_torch_version.py
