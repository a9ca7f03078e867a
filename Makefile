PYTHON ?= $(or $(shell command -v python$$(cat .python-version)),python3)
BRANCH ?= main
WORK ?= runs/benchmarks
PEERS := .venv-peers/bin/python
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test test-notebooks test-all lint notebooks benchmarks handout address

demo: .venv/installed
	$(BIN)/korean-parser parse --text "고양이가 작은 생선을 먹었다."
	$(BIN)/khasi-chunker chunk --text "Ka miaw ka leit sha wah."

test: .venv/installed
	$(BIN)/python -m pytest -q --numprocesses 2 --dist loadfile

test-notebooks: .venv/installed
	$(BIN)/python -m pytest -q --numprocesses 2 -m notebook

test-all: test test-notebooks
	$(BIN)/python -m pip install --quiet -e ".[test-all]"
	$(BIN)/python -m pytest -q --numprocesses 2 -m slow

notebooks: .venv/installed
	$(BIN)/python notebooks/tools/build.py

benchmarks: .venv/installed .venv-peers/installed
	mkdir -p $(WORK)
	$(BIN)/python benchmarks/korean.py --peers $(PEERS) --work $(WORK)
	$(BIN)/python benchmarks/chunking.py --peers $(PEERS) --work $(WORK)
	$(BIN)/python benchmarks/pretrained.py $(WORK) > $(WORK)/pretrained.md
	$(BIN)/python benchmarks/training.py time paper > $(WORK)/training.txt
	$(BIN)/python benchmarks/training.py time best >> $(WORK)/training.txt
	$(BIN)/python benchmarks/training.py peer $(PEERS) >> $(WORK)/training.txt
	$(BIN)/python benchmarks/training.py memory >> $(WORK)/training.txt
	$(BIN)/python benchmarks/corrections.py > $(WORK)/corrections.txt
	$(BIN)/python benchmarks/features.py --work $(WORK)/features > $(WORK)/features.md
	$(BIN)/python benchmarks/scaling.py > $(WORK)/scaling.txt

handout: .venv/installed
	rm -rf build dist/wheel
	$(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir dist/wheel .
	$(BIN)/python -m notebooks.tools.publish handout dist/wheel/*.whl dist/handout.zip

address: .venv/installed
	$(BIN)/python -m notebooks.tools.publish address "$(ADDRESS)" "$(BRANCH)"

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: pyproject.toml requirements.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv-peers/installed: benchmarks/requirements.txt
	$(PYTHON) -m venv .venv-peers
	$(PEERS) -m pip install --quiet -r $<
	touch $@
