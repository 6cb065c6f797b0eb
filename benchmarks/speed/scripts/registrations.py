"""Prints what torch's libraries register as they load, in the order that calls depend on."""

import torch

for name in sorted({schema.name for schema in torch._C._jit_get_all_schemas()}):
    schemas = torch._C._jit_get_schemas_for_operator(name)
    overloads = [f"{name}.{schema.overload_name}".rstrip(".") for schema in schemas]
    print(name, list(map(str, schemas)), list(map(torch._C._dispatch_dump, overloads)))
