PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test test-thorough test-slow lint

demo: $(READY)
	@echo "== How often does a Klondike deal have no move at all? Counted, then simulated."
	$(BIN)/ulam odds klondike --of no-move
	$(BIN)/ulam odds klondike --of no-move --method simulate --deals 2e8
	@echo "== How often does Captive Queens come out? A blog said 1/256."
	$(BIN)/ulam odds captive-queens --claim 1/256
	@echo "== The game for which 1/256 is right."
	$(BIN)/ulam odds captive-queens --set waste.uncovers=false

test: $(READY)
	$(BIN)/pytest -q -n 2 --dist loadfile -m "not slow and not thorough"

test-thorough: $(READY)
	$(BIN)/pytest -q -n 2 --dist loadfile -m "thorough and not slow"

test-slow: $(READY)
	$(BIN)/pytest -q -n 2 --dist loadfile -m slow

lint: $(READY) node_modules/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

node_modules/.ready: package.json
	npm install --silent --no-audit --no-fund
	touch $@

$(READY): pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -e ".[cluster,web,dev]"
	touch $@
