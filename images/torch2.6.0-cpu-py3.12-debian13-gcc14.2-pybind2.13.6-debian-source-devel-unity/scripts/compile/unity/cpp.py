"""What a C++ file would leave behind for the files that follow it in a group. It is read, not parsed."""

import re

DEFINITION = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)(.*)", re.MULTILINE)
INCLUDE = re.compile(r"^[ \t]*#[ \t]*include\b", re.MULTILINE)
# Comments, literals and directives, any of which may hold a lone bracket.
NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|\#(?:\\\n|[^\n])*""",
    re.DOTALL,
)
BRACKET = re.compile(r"(\b(?:namespace[\w\s:]*|extern\s*)\{|[{}()])")
TYPE = re.compile(
    r"\b(?:struct|class|enum|union)\s+(?:class\s+|[A-Z0-9]+_[A-Z_]+\s+)*(\w+)[^;{(=<>:]*(?::[^;{(]*)?\{"
)
# Aliases and prototypes may be repeated. The rest holds names that are used, and not declared.
NOT_NAMES = re.compile(
    r"\b(?:(?:using|namespace)\b[^;]*|\w+\s*\(\)\s*;|template\s*<[^<>]*>|operator\b[^(]*)|(?<=\))[^;{(]*|(?<==)[^;]*"
)
FUNCTION_OR_VARIABLE = re.compile(r"(?<![:\w])(\w+)\s*[(={\[;]")
MACRO_OR_KEYWORD = re.compile(
    r"(?:TORCH|C10|AT|REGISTER|DEFINE|DECLARE|ALSO)_\w+|__\w+|decltype|bool|void|inline|struct"
)


def switches(text):
    """The macros that a file sets before its last #include. They change what the headers mean.

    TORCH_ASSERT_ macros only make certain headers refuse to be included.
    """
    last = max((match.start() for match in INCLUDE.finditer(text)), default=0)
    found = DEFINITION.findall(text[:last])
    return tuple(sorted(name + value for name, value in found if not name.startswith("TORCH_ASSERT_")))


def macros(text):
    return sorted({name for name, _ in DEFINITION.findall(text)})


def outline(text):
    """The code of the file's namespaces, with every other pair of brackets emptied."""
    kept, depth = [], 0
    for piece in BRACKET.split(NOT_CODE.sub(" ", text)):
        if piece in ("}", ")"):
            depth = max(depth - 1, 0)
        is_scope = len(piece) > 1 and piece.endswith("{")
        if depth == 0:
            kept.append(";" if is_scope else piece)
        if piece in ("{", "(") or (is_scope and depth):
            depth += 1
    return "".join(kept)


def names(text):
    """The types, functions and variables that the file declares outside any class or function.

    A prototype's return type may be among them. A name too many only keeps two files apart.
    """
    code = outline(text)
    rest = NOT_NAMES.sub(";", TYPE.sub(";", code))
    found = TYPE.findall(code) + FUNCTION_OR_VARIABLE.findall(rest)
    return {name for name in found if not MACRO_OR_KEYWORD.fullmatch(name)}
