"""Work the dialog of a language model, as a user does."""

from AnyQt.QtWidgets import QApplication

from orangecontrib.textclustering.widgets.assistant.pages import Paste
from tools.canvas import wait_for


def use_server(dialog, address, key=""):
    form = dialog.set_up.connection
    form.by_server.click()
    form.address.setEditText(address)
    form.model.setEditText("stand-in")
    form.key.setText(key)


def press(dialog, button=None):
    """Press the main button, and give the next page that needs the user, or None at the end."""
    ended = []
    dialog.finished.connect(ended.append)
    (button or dialog.go_button).click()
    wait_for(lambda: ended or dialog.page.action, 60)
    return None if ended else dialog.page


def paste(dialog, ask):
    """Answer the prompt that is shown."""
    dialog.page.copy.click()
    dialog.page.reply.setPlainText(ask(QApplication.clipboard().text()))
    return press(dialog)


def by_paste(dialog, ask):
    """Start the job, and answer all its prompts."""
    dialog.set_up.connection.by_paste.click()
    page = press(dialog)
    while isinstance(page, Paste):
        page = paste(dialog, ask)
    return page
