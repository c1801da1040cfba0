name: Tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  latest:
    name: Latest packages on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python tools/run.py check

  installer:
    name: The pins of Orange's installer on Windows
    runs-on: windows-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install --constraint tools/orange-pins.txt --editable ".[qt,dev]"
      - run: python -m orangecontrib.textclustering.text.meaning
      - run: python -m pytest --quiet --numprocesses=2 --dist=loadfile

  neighbours:
    name: Beside BERTopic
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install bertopic
      - run: python -m pip install --editable ".[qt,dev]"
      - run: python -m pip check
      - run: python -c "import bertopic, sentence_transformers"
      - run: python -m orangecontrib.textclustering.text.meaning
      - run: python -m pytest --quiet tests/test_meaning.py tests/test_model_folders.py

  wheel:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python tools/run.py wheel
      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: dist/*.whl
