"""Use the installed add-on as a user would. The task `package` runs this in an empty folder."""

import subprocess
import sys
from pathlib import Path

from orangecontrib.textclustering.widgets.help import render_manual

from .canvas import EXAMPLES, Workflow, start_application


def export_from_the_command_line() -> None:
    for name in ("clusters.xlsx", "clusters.html"):
        command = [sys.executable, "-m", "orangecontrib.textclustering", "--export", name]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        print(f"The command line wrote {name}, of {Path(name).stat().st_size:,} bytes.")


def run_the_first_example() -> None:
    start_application()
    with Workflow(EXAMPLES[0]) as workflow:
        if errors := workflow.errors():
            sys.exit("\n".join(errors))
        sent = workflow.output("Cluster Explorer", "Data")
        print(f"Cluster Explorer sent {len(sent):,} documents.")


if __name__ == "__main__":
    export_from_the_command_line()
    run_the_first_example()
    print(f"F1 opens {render_manual(Path('manual')).resolve(strict=True).name}.")
