"""Prints what torch's libraries register as they load, in the order that calls depend on."""

import torch

for name in sorted(torch._C._dispatch_get_all_op_names()):
    print(name, repr(torch._C._dispatch_dump(name)))
for name in sorted({schema.name for schema in torch._C._jit_get_all_schemas()}):
    print(name, [str(schema) for schema in torch._C._jit_get_schemas_for_operator(name)])
