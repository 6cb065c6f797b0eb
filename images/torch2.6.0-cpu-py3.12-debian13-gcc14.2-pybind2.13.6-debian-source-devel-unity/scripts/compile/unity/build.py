"""Runs ninja until every group compiles. A file that clashes with its group leaves it."""

import glob
import os
import re
import subprocess
import sys

from groups import FOLDER, read, read_rows

# A round tries every unit, so which groups change never depends on timing.
NINJA = ["ninja", "-C", "build", "-j", os.environ["MAX_JOBS"], "-k", "0"]
STATUS = re.compile(r"\[\d+/\d+\] |ninja: ")
GROUP = re.compile(r"FAILED: .*/([\w-]+\.unity\.cpp)\.o")
KILLED = re.compile(r"Killed signal terminated program|out of memory|No space left on device")


def steps(command):
    """The lines of each of ninja's steps, and last its exit status."""
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
    lines = []
    for line in process.stdout:
        if STATUS.match(line):
            yield lines
            lines = []
            print(line, end="", flush=True)
        else:
            lines.append(line)
    yield lines
    if process.wait():
        raise subprocess.CalledProcessError(process.returncode, command)


def culprits(members, lines):
    """The members that the errors point to. The first has nothing before it to clash with."""
    blamed, latest = set(), None
    for line in lines:
        if " note: " not in line:
            latest = next((member for member in members if member + ":" in line), latest)
        if " error: " in line:
            blamed.add(latest)
    found = [member for member in members[1:] if member in blamed]
    # When most are blamed, as by a header with no include guard, they would clash with each other too.
    return found * (1 + (len(found) > len(members) / 2)) or members[len(members) // 2 :]


def settle(lines):
    """Change the groups so that this failed step can succeed, or end the build with its output."""
    text, group = "".join(lines), GROUP.match(lines[0])
    if group and not KILLED.search(text):
        members = re.findall(r'#include "(.*)"', read(os.path.join(FOLDER, group.group(1))))
        moved = [os.path.relpath(path) for path in culprits(members, lines)]
        # Without the word, or the diagnosis of a later failure would take this for the cause.
        print(next((line for line in lines if " error" in line), "").replace(" error:", ""), end="")
        print("".join("Clashes with its group: " + path + "\n" for path in moved), end="")
        regroup(moved)
    elif "undefined reference" in text and os.path.exists(FOLDER + "/wanted"):
        print("The groups do not link. Compiling each file by itself.")
        os.remove(FOLDER + "/wanted")
        regroup()
    else:
        sys.exit(text)


def regroup(clashes=()):
    """Any change to this file makes ninja run CMake again."""
    with open(FOLDER + "/clashes.txt", "a") as file:
        file.write("\n".join(clashes) + "\n")


def generate_sources():
    """Groups go by what their files hold, so those must exist first."""
    sources = [row[0] for table in glob.glob(FOLDER + "/*.tsv") for row in read_rows(table)]
    missing = [path for path in sources if path.endswith(".cpp") and not os.path.exists(path)]
    if missing:
        subprocess.check_call(NINJA + missing)


def main():
    generate_sources()
    open(FOLDER + "/wanted", "w").close()
    regroup()
    while True:
        settled = False
        try:
            for lines in steps(NINJA):
                if lines and lines[0].startswith("FAILED: "):
                    settle(lines)
                    settled = True
                else:
                    print("".join(lines), end="")
            return
        except subprocess.CalledProcessError:
            if not settled:
                sys.exit(1)


if __name__ == "__main__":
    main()
