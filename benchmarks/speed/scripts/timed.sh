#!/bin/bash
# A compiler launcher. It adds a line to /out/objects.txt: user seconds, system seconds and the source file.
TIMEFORMAT="%U %S ${*: -1}"
{ time "$@" 2>&3; } 3>&2 2>>/out/objects.txt
