# shellcheck shell=bash
# The code generators walk sets, whose order changes with Python 3.11's hash even under one seed. Sorted,
# they write the same C++ for every Python, so the compiler's cache serves it. In reverse, Default is first.
for file in tools/autograd/gen_{variable_type,autograd_functions}.py torchgen/gen.py; do
    [ ! -f "$file" ] || sed -i -E \
        -e 's/(for key in) (used_keys)\b/\1 sorted(\2, reverse=True)/' \
        -e 's/(for \w+ in) (info\.used_named_gradients|f\.tags)\b/\1 sorted(\2)/' "$file"
done
