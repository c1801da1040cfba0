"""The commands of Cluster Explorer: what each does, and when it can be done."""

from functools import partial

from AnyQt.QtCore import Qt
from AnyQt.QtGui import QKeySequence
from AnyQt.QtWidgets import QPushButton

from ...clusters.measuring import learn_from_sample, without_sample
from . import steps
from .checking import CheckingWidget
from .commands import Commands

_TONES = {
    "Mark as Praise": (1, "+"),
    "Mark as Complaint": (-1, "-"),
    "Mark as Neutral": (0, "0"),
    "Restore the Tone": (None, ""),
}
_ON_SAMPLE = "Learn from the Sample", "Discard the Sample"


def make_commands(widget: CheckingWidget) -> Commands:
    commands = Commands(widget)
    _add_for_clusters(commands, widget)
    _add_for_documents(commands, widget)
    _add_for_all(commands, widget)
    return commands


def make_buttons(commands: Commands) -> dict[str, QPushButton]:
    """Most users need four commands. The others are folded into three menus."""
    buttons = {title: commands.button(title) for title in ("New…", "Undo", "Save…", "Export…")}
    buttons["Edit"] = commands.menu_button(
        "Edit",
        "Change the selected clusters.",
        ("Rename", "Split", "Split by Tone", "Merge"),
        ("Group", "Ungroup", "Move Under…"),
        ("Discard",),
    )
    buttons["More"] = commands.menu_button(
        "More",
        "Change all clusters.",
        ("New from a List…", "Load…"),
        ("Ignore Words…", "Lock"),
        _ON_SAMPLE,
        ("Redo", "Start Over"),
    )
    buttons["Correct"] = commands.menu_button(
        "Correct",
        "Correct the selected documents. The clusters learn from it at once.",
        ("Move to…", "Add to…", "Remove", "Confirm", "Make Cluster…"),
        _TONES,
    )
    return buttons


def enable_commands(commands: Commands, widget: CheckingWidget) -> None:
    result = None if widget.explored is None else widget.explored.clustering
    model = None if result is None else result.model
    ids, single = widget.chosen(), widget.single()
    has_tones = result is not None and result.model.has_tones
    possible = {
        "Rename": single is not None,
        "Split": single is not None or (result is not None and widget.mode == "none"),
        "Merge": len(ids) > 1,
        "Group": len(ids) > 1,
        "Ungroup": single is not None and any(c.parent == single.id for c in widget.clusters),
        "Move Under…": bool(ids),
        "Discard": result is not None and bool(ids) and not set(ids) >= set(result.ids or []),
        "Undo": bool(widget.past),
        "Redo": bool(widget.future),
        "Load…": widget.data is not None,
        "Start Over": widget.data is not None and bool(widget.kept.model or widget.kept.file),
    }
    possible |= dict.fromkeys(
        _ON_SAMPLE, widget.explored is not None and widget.explored.has_sample
    )
    for title in ("Split by Tone", *_TONES):
        possible[title] = has_tones and single is not None
        commands[title].setVisible(has_tones)
    commands.enable(possible, others=result is not None)
    commands["Lock"].setChecked(model is not None and model.is_locked)


def _add_for_clusters(commands: Commands, widget: CheckingWidget) -> None:
    add = partial(commands.add, view=widget.tree)
    add("Rename", lambda: widget.name_box.setFocus(Qt.TabFocusReason), "Type another name.", "F2")
    add("Split", widget.split, "Find the subjects in a cluster, or in the documents in none.")
    add("Split by Tone", widget.split_by_tone, "Make subclusters of its praise and complaints.")
    add("Merge", widget.merge, "Make one cluster of the selected ones.")
    add("Group", widget.group, "Put the selected clusters under a new one.")
    add("Ungroup", widget.ungroup, "Let a cluster's subclusters take its place.")
    move = partial(widget.pick, widget.move_clusters, "The top")
    add("Move Under…", move, "Make the selected clusters part of another.", "Ctrl+M")
    add("Discard", widget.discard, "Drop the clusters. Their rows stay in the data.")
    widget.tree.setContextMenuPolicy(Qt.ActionsContextMenu)


def _add_for_documents(commands: Commands, widget: CheckingWidget) -> None:
    add = partial(commands.add, view=widget.document_view)
    move = partial(widget.pick, widget.place, "No cluster")
    add("Move to…", move, "Put them in another cluster instead.", "M")
    also = partial(widget.pick, partial(widget.place, add=True))
    add("Add to…", also, "Put them in another cluster as well.", "A")
    add("Remove", partial(widget.place, None), "Take them out of the selected clusters.", "Del")
    add("Confirm", widget.confirm, "Say that they are right where they are.", "C")
    add("Make Cluster…", widget.ask_for_cluster_of_documents, "Start a cluster from them.", "N")
    for title, (tone, key) in _TONES.items():
        add(title, partial(widget.correct_tone, tone), "Their tone in the selected cluster.", key)


def _add_for_all(commands: Commands, widget: CheckingWidget) -> None:
    add = commands.add
    add("New…", widget.ask_for_cluster, "Add a cluster from a name, keywords or the search.")
    add("New from a List…", widget.ask_for_clusters, "Add several clusters from their names.")
    tip = "Keep some words out of the names, and let them draw no document to a cluster."
    add("Ignore Words…", widget.ask_for_words, tip)
    tip = "While the clusters are locked, a decision moves only the documents decided."
    add("Lock", lambda: widget.lock(commands["Lock"].isChecked()), tip)
    commands["Lock"].setCheckable(True)
    learn = partial(widget.edit, lambda result, progress: learn_from_sample(result, progress))
    add(_ON_SAMPLE[0], learn, "Teach from the measured documents. You must then measure anew.")
    discard = partial(widget.edit, lambda result, _: without_sample(result))
    add(_ON_SAMPLE[1], discard, "Forget the measured documents.")
    add("Undo", widget.undo, "Take the last change back.", QKeySequence.Undo)
    add("Redo", widget.redo, "Make the change that was undone again.", QKeySequence.Redo)
    tip = "Drop all your edits, and take the clusters of the input. This can be undone."
    add("Start Over", partial(widget.do, steps.start_over), tip)
    add("Save…", widget.ask_to_save, f"Save the clusters for other data. {steps.WHAT_IS_SAVED}")
    add("Load…", widget.ask_to_load, "Place these documents in clusters that were saved.")
    add("Export…", widget.ask_to_export, "Write a workbook or a page, for someone with no Orange.")
