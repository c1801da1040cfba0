"""Run benchmarks, and print their results as Markdown."""

import argparse
import importlib
import warnings

#: Each is a module and a function. Modules are imported late, since some start Qt.
BENCHMARKS = {
    "shipped": "quality.on_shipped_corpora",
    "clusters": "quality.clusters",
    "draft": "quality.first_draft",
    "constants": "constants.main",
    "ablation": "ablation.main",
    "chain-overlap": "chain.overlap",
    "names": "grading.means",
    "teaching": "teaching.curves",
    "language-model": "language_model.main",
    "new-subjects": "waves.main",
    "false-changes": "waves.false_changes",
    "learning-speed": "teaching.speed",
    "shares": "measuring.shares",
    "tones": "measuring.tones",
    "shares-speed": "measuring.speed",
    "topics": "quality.topics",
    "thesis": "thesis.main",
    "intervals": "statistics.intervals",
    "groups": "statistics.groups",
    "speed": "speed.pipeline",
    "bertopic": "speed.against_bertopic",
    "scale": "speed.scale",
    "requests": "speed.many_requests",
    "widgets": "widgets.against_k_means",
    "chain": "widgets.whole_chain",
    "memory": "widgets.memory",
    "widgets-scale": "widgets.scale",
    "checking": "widgets.checking",
    "handing-over": "widgets.handing_over",
    "study": "widgets.study",
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", help=f"of: {', '.join(BENCHMARKS)} (default: the first)")
warnings.simplefilter("ignore")
for name in parser.parse_args().names or list(BENCHMARKS)[:1]:
    if name not in BENCHMARKS:
        parser.error(f"there is no benchmark {name!r}")
    module, function = BENCHMARKS[name].split(".")
    getattr(importlib.import_module(f"benchmarks.{module}"), function)()
