# Needs Python 3.11 or later, Rust 1.89 or later and a C compiler. Everything else goes into .venv.
PYTHON ?= python3
# Tests of an extra that is not installed are skipped.
EXTRAS ?= dev
BIN := .venv/bin
RUST := $(shell find rust -type f -not -path '*/tests/*') Cargo.toml Cargo.lock

.PHONY: demo serve test lint bench build

demo: build
	$(BIN)/copytrail check examples/essay.txt --against examples/sources

serve:
	$(MAKE) build EXTRAS=server
	$(BIN)/copytrail serve --data server-data

test: build
	cargo test --release --locked
	$(BIN)/pytest

lint: build
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo --no-cache
	cargo fmt --all --check
	cargo clippy --release --locked --workspace --all-targets -- -D warnings
	cargo fmt --manifest-path fuzz/Cargo.toml --check
	cargo clippy --release --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings

# Rewrites the tables in docs/benchmarks.md. PARTS names some of them; the default is all.
bench:
	$(MAKE) build EXTRAS=bench,dask,dev,meaning,parquet,server,vi
	$(BIN)/python -m bench $(PARTS)

build: .venv/built-$(EXTRAS)

.venv/built-$(EXTRAS): pyproject.toml $(RUST) | $(BIN)/maturin
	PIP_QUIET=1 VIRTUAL_ENV="$(CURDIR)/.venv" $(BIN)/maturin develop --release --locked --extras $(EXTRAS)
	touch $@

$(BIN)/maturin:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet maturin
