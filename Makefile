PYTHON ?= python3
BIN := .venv/bin
VENV := .venv/.installed
NEW_ENOUGH := import sys; sys.version_info >= (3, 11) or sys.exit("kubedrill needs Python 3.11 or later, and %s is %s. \
	Name a newer one, as in: make demo PYTHON=python3.12" % (sys.executable, sys.version.split()[0]))

.PHONY: demo test test-setups test-peers test-durability bench soak check lint lock generated

# A new folder each time, because a run into a used folder resumes it.
demo: $(VENV)
	$(BIN)/kubedrill run connection-hog --agent triage --out out/demo-$$(date +%Y%m%d-%H%M%S)

test: lint
	$(BIN)/pytest

test-setups: $(VENV)
	$(BIN)/pytest tests/setups

test-peers: $(VENV)
	$(BIN)/pytest tests/peers

test-durability: $(VENV)
	$(BIN)/pytest tests/durability --timeout=1800

bench: $(VENV)
	$(BIN)/python -m benchmarks.cpu out/cpu-$$(date +%Y%m%d-%H%M%S)
	$(BIN)/python -m benchmarks.cpu --business out/business-$$(date +%Y%m%d-%H%M%S)
	out=out/speed-$$(date +%Y%m%d-%H%M%S) && $(BIN)/python -m benchmarks.speed $$out && \
		$(BIN)/python -m benchmarks.report $$out/at-once

soak: $(VENV)
	$(BIN)/python -m benchmarks.soak out/soak-$$(date +%Y%m%d-%H%M%S)

check: lint
	$(BIN)/pytest -m "not live"

lint: $(VENV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	@# The business is a layer on the shop's source, and can be checked only on top of it.
	rm -rf .venv/business && cp -R apps/shop/source .venv/business && cp -R apps/shop/business/source/. .venv/business
	$(BIN)/mypy --cache-dir=.mypy_cache/business .venv/business/shop
	$(BIN)/lint-imports

# A .venv without uv is what a failed first try left, so it is made again.
$(VENV): requirements.lock pyproject.toml
	@$(BIN)/python -c '$(NEW_ENOUGH)' 2>/dev/null && test -x $(BIN)/uv || { \
		$(PYTHON) -c '$(NEW_ENOUGH)' && $(PYTHON) -m venv --clear .venv && \
		$(BIN)/python -m pip install --quiet --constraint requirements.lock uv; }
	$(BIN)/uv pip install --quiet --python $(BIN)/python --requirement requirements.lock --editable .
	touch $@

lock:
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --group dev \
		pyproject.toml images/*/requirements.txt --output-file requirements.lock

generated: $(VENV)
	$(BIN)/python -m tools.generate
