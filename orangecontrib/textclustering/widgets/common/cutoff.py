"""The base of the widgets that find topics."""

from Orange.widgets.settings import Setting

from ...topics import CutOff
from .controls import Choice, TextWidget, form, spin

_RULES = {
    "coverage": "Up to a % of all weight",
    "count": "A number of the heaviest",
    "weight": "Above a weight (in %)",
    "relative": "Above a % of the heaviest",
}


class TopicsWidget(TextWidget, openclass=True):
    """Has the controls for how many of a document's noun phrases are its topics."""

    cutoff_rule = Setting("coverage")
    cutoff_value = Setting(80)

    def __init__(self) -> None:
        super().__init__()
        box = form(self.controlArea, "Topics of a document")
        box.addRow("Keep:", Choice(self, "cutoff_rule", _RULES))
        tip = "The paper keeps the heaviest noun phrases that make up 80 % of the weight."
        box.addRow("Limit:", spin(self, "cutoff_value", 1, 100, tip))

    def cutoff(self) -> CutOff:
        per = 1 if self.cutoff_rule == "count" else 100
        return CutOff(self.cutoff_rule, self.cutoff_value / per)
