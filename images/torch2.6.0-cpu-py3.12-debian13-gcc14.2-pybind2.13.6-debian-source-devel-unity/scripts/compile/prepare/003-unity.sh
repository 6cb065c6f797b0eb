# shellcheck shell=bash
# Compiles the tree in groups, so that setup.py finds nothing left to do but pack the wheel.
mkdir /build/unity
cp /opt/compile/unity/clashes.txt /build/unity/
printf '\ninclude(/opt/compile/unity/groups.cmake)\n' >>CMakeLists.txt
python setup.py build --cmake-only
python -B /opt/compile/unity/build.py
