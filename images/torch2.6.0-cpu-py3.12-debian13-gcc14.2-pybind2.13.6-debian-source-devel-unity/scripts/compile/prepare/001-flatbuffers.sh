# shellcheck shell=bash
# The generated header must match the system's flatbuffers.
cd torch/csrc/jit/serialization || exit
flatc --cpp --gen-mutable --scoped-enums mobile_bytecode.fbs
