"""What the unity build reads from a C++ file."""

import cpp
import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("static int twice(int x) { int inner = 2; return inner * x; }", {"twice"}),
        ("namespace at::native { namespace {\n  void\n  check(int a) {}\n} }", {"check"}),
        ("template <typename T = int> inline T zero() noexcept { return {}; }", {"zero"}),
        ("struct TORCH_API Op final : public Base { void run() {} };", {"Op"}),
        (
            "enum class Mode : int { A, B }; constexpr int kSize = other; int table[] = {1};",
            {"Mode", "kSize", "table"},
        ),
        ("void Module::reset() {} void elsewhere(int);", set()),
        ("namespace F = torch::nn; using T = int; using namespace at;", set()),
        ('TORCH_LIBRARY_IMPL(aten, CPU, m) { m.impl("}"); } // {\nint after;', {"after"}),
        ("auto text = R\"x( { )x\"; char open = '{';\n#define OPEN {\nint after;", {"text", "open", "after"}),
    ],
)
def test_names_are_those_that_the_next_file_would_see(code, names):
    assert cpp.names(code) == names


def test_only_macros_that_a_header_can_see_are_switches():
    code = "#define TORCH_ASSERT_NO_OPERATORS\n#define WIDE 1\n#include <a.h>\n  #  define LOCAL(x) x\n"
    assert cpp.switches(code) == ("WIDE 1",)
    assert cpp.macros(code) == ["LOCAL", "TORCH_ASSERT_NO_OPERATORS", "WIDE"]


BODIES = st.recursive(
    st.sampled_from(["int x;", '"}"', "'{'", "/* } */", "// )\n", "f(a, b);", "struct In {};"]),
    lambda inner: st.lists(inner).map(lambda parts: "{" + " ".join(parts) + "}"),
)


@given(BODIES, st.sampled_from(["{}", "namespace {{ {} }}", 'extern "C" {{ {} }}']))
def test_a_functions_body_never_adds_or_hides_a_name(body, scope):
    assert cpp.names(scope.format(f"void first() {{ {body} }} int second = 1;")) == {"first", "second"}
