name: Tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  latest:
    name: Latest packages on ${{ matrix.os }}, Python ${{ matrix.python }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest, macos-15-intel]
        python: ["3.12"]
        include:
          - { os: ubuntu-latest, python: "3.11" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python tools/run.py check

  installer:
    name: The pins of Orange ${{ matrix.orange }} on Windows
    strategy:
      fail-fast: false
      matrix:
        include:
          - { orange: "3.39", python: "3.11" }
          - { orange: "3.40", python: "3.12" }
    runs-on: windows-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --constraint tools/orange-pins-${{ matrix.orange }}.txt --editable ".[qt,dev]"
      - run: python -m orangecontrib.textclustering.text.meaning
      - run: python -m pytest --quiet --numprocesses=2 --dist=loadfile

  neighbours:
    name: Beside BERTopic
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install bertopic
      - run: python -m pip install --editable ".[qt,dev]"
      - run: python -m pip check
      - run: python -c "import bertopic, sentence_transformers"
      - run: python -m orangecontrib.textclustering.text.meaning
      - run: python -m pytest --quiet tests/test_meaning.py tests/test_model_folders.py

  package:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python tools/run.py package
      - uses: actions/upload-artifact@v6
        with:
          name: package
          path: dist/
