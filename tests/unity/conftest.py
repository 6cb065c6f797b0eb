import sys

from matrixbuild.render import TEMPLATES

sys.path.insert(0, str(TEMPLATES / "unity"))
