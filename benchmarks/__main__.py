"""Run benchmarks, and print their results as Markdown."""

import argparse
import importlib
import warnings

#: Each is a module and a function. Modules are imported late, since some start Qt.
BENCHMARKS = {
    "clusters": "quality.clusters",
    "names": "quality.names",
    "speed": "speed.pipeline",
    "others": "quality.other_corpora",
    "auto": "quality.number_of_clusters",
    "topics": "quality.topics",
    "topics-speed": "speed.topics",
    "scores-speed": "speed.scores",
    "sweep-speed": "thesis.sweep_speed",
    "thesis": "thesis.main",
    "scale": "speed.scale",
    "widgets": "widgets.against_k_means",
    "chain": "widgets.whole_chain",
    "memory": "widgets.memory",
    "widgets-scale": "widgets.scale",
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", help=f"of: {', '.join(BENCHMARKS)} (default: the first 3)")
warnings.simplefilter("ignore")
for name in parser.parse_args().names or list(BENCHMARKS)[:3]:
    if name not in BENCHMARKS:
        parser.error(f"there is no benchmark {name!r}")
    module, function = BENCHMARKS[name].split(".")
    getattr(importlib.import_module(f"benchmarks.{module}"), function)()
