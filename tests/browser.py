"""An exported page in a real browser."""

import json

import pytest
from AnyQt.QtCore import Qt, QUrl
from AnyQt.QtTest import QTest
from AnyQt.QtWebEngineWidgets import QWebEngineSettings, QWebEngineView

from tools.canvas import IS_WINE, wait_for

_AS_PRINTED = """[...document.styleSheets[0].cssRules].filter((r) => r.media).forEach((rule) => {
    rule.media.mediaText = rule.media.mediaText === "print" ? "all" : "not all";
})"""


class Browser:
    def __init__(self, path, width=1000, scripts=True, height=700):
        if IS_WINE:
            pytest.skip("Wine 8 cannot reserve memory as the browser's JavaScript engine does")
        self.view = QWebEngineView()
        self.view.page().settings().setAttribute(QWebEngineSettings.JavascriptEnabled, scripts)
        self.view.resize(width, height)
        self.view.show()
        self.loading(lambda: self.view.load(QUrl.fromLocalFile(str(path))))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.view.close()
        self.view.deleteLater()

    def loading(self, action):
        done = []
        self.view.loadFinished.connect(done.append)
        action()
        wait_for(lambda: done, 120)

    def answer(self, ask):
        answers = []
        ask(answers.append)
        wait_for(lambda: answers, 120)
        return answers[0]

    def __call__(self, script):
        code = f"JSON.stringify(({script}) ?? null)"
        return json.loads(self.answer(lambda then: self.view.page().runJavaScript(code, 1, then)))

    def until(self, script):
        wait_for(lambda: self(script), 30)

    def search(self, query):
        self(f"(search.value = {json.dumps(query)}, search.dispatchEvent(new Event('input')))")
        return self("document.querySelectorAll('article').length")

    def rows(self):
        """The numbers, from 0, of the listed documents."""
        return self("[...list.children].map((each) => parseInt(each.textContent) - 1)")

    def press(self, selector):
        """Focus an element, and press Enter."""
        self(f"document.querySelector({json.dumps(selector)}).focus()")
        QTest.keyClick(self.view.focusProxy(), Qt.Key_Return)

    def type(self, text):
        QTest.keyClicks(self.view.focusProxy(), text)

    def visible(self, selector):
        """The texts of the elements that are shown."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self(f"{found}.filter((e) => e.checkVisibility()).map((e) => e.textContent)")

    def printed(self):
        """Lay the page out as for paper, and give its text."""
        self(_AS_PRINTED)
        return self("document.body.innerText")
