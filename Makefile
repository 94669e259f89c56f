PYTHON ?= python3
BIN := .venv/bin

.PHONY: audit test lint reports sharpness campaign

audit: .venv/ready
	$(BIN)/chungcheck check

test: .venv/ready
	$(BIN)/pytest

reports: .venv/ready
	$(BIN)/chungcheck report --out reports --seconds 2 --campaign reports/campaign.json

SHARPENED := ex-2.2 lemma-2.4 lemma-3.7 lemma-3.8 lemma-3.15a lemma-3.15b lemma-3.15c lemma-a.2 lemma-c.1 \
	lemma-d.1 thm-3.9 thm-3.10 thm-3.11 thm-3.12 thm-3.13 thm-3.14
sharpness: .venv/ready
	$(BIN)/chungcheck sharpen $(SHARPENED) --seconds 5 --markdown > reports/sharpness.md

campaign: .venv/ready
	$(BIN)/chungcheck fuzz --store .chungcheck --minutes 30 --json > reports/campaign.json

# mypy and import-linter cannot follow an editable install to strategies/, so they read a real one.
lint: .venv/ready
	$(BIN)/pip install --quiet --editable '.[lint]'
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build
	$(BIN)/pip install --quiet --no-deps --target build/installed .
	cd build/installed && ../../$(BIN)/mypy --config-file ../../pyproject.toml -p chungcheck
	cd build/installed && ../../$(BIN)/lint-imports --config ../../pyproject.toml

.venv/ready: pyproject.toml .python-version
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@
