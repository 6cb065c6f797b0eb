"""matrixbuild without its checks, which the baseline does not have. So every image counts as failed."""

from matrixbuild.cli.main import main
from matrixbuild.model.record import CheckResult, Verdict
from matrixbuild.pipeline import building

building.verify = lambda *_: Verdict(
    checks=(CheckResult(name="all", status="failed", detail="not run"),), status="failed"
)
main()
