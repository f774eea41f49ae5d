# Every target sets up what it needs. Pass options on with ARGS: make run ARGS="--port 9000"
# PYTHON names the Python that makes .venv, where the search for one would not find it.
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

# One worker for each core, so NumPy's own threads would only get in the way.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses logical --maxprocesses 8 --dist worksteal

.PHONY: run test test-site test-fast lint bench demo browser frameworks site

run: .venv/.run
	@$(BIN)/unrolled serve $(ARGS)

test: browser node_modules/.package-lock.json
	$(PYTEST) $(ARGS)

test-site: browser node_modules/.package-lock.json
	$(PYTEST) tests/pages --site -m "not one_host" $(ARGS)

test-fast: .venv/.dev
	$(PYTEST) --ignore tests/pages --ignore tests/faults -m "not slow" $(ARGS)

lint: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python -m scripts.api_types
	npm run --silent lint
	@if command -v actionlint >/dev/null; then actionlint; else echo "Without actionlint, the workflow is not checked."; fi

bench: browser .venv/.bench node_modules/.package-lock.json
	$(BIN)/python -m benchmarks $(ARGS)

site: .venv/.run node_modules/.package-lock.json
	@$(BIN)/python -m scripts.site $(ARGS)

demo: browser
	$(BIN)/python -m scripts.record_demo $(ARGS)

browser: .venv/.dev
	@$(BIN)/python -m scripts.chromium

frameworks: .venv/.frameworks

# If this is missing, the next rule runs and makes it.
$(BIN)/python:

.venv/.run: pyproject.toml requirements.txt requirements-import.txt $(BIN)/python
	@sh scripts/make_venv.sh $(if $(PYTHON),"$(PYTHON)")
	@echo "Installing Unrolled into .venv ..."
	@$(INSTALL) --editable ".[import]"
	@touch $@

.venv/.dev: requirements-dev.txt requirements-notebook.txt .venv/.run
	@echo "Installing the test and lint tools ..."
	@$(INSTALL) --requirement requirements-dev.txt --requirement requirements-notebook.txt
	@touch $@

.venv/.frameworks: requirements-frameworks.txt .venv/.run
	@echo "Installing PyTorch and Keras, to test against ..."
	@$(INSTALL) --requirement requirements-frameworks.txt
	@touch $@

.venv/.bench: requirements-bench.txt .venv/.run
	@echo "Installing PyTorch, to measure against ..."
	@$(INSTALL) --requirement requirements-bench.txt
	@touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
