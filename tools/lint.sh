#!/usr/bin/env bash
# Checks format and lints the given files, or all that git tracks. Needs a finished build in build/.
set -euo pipefail
cd "$(dirname "$0")/.."

files=("$@")
[ $# -gt 0 ] || mapfile -t files < <(git ls-files)
matching() { printf '%s\n' "${files[@]}" | grep -E "\.($1)\$" || true; }

matching 'cpp|hpp|cl|cu' | xargs -rd '\n' clang-format-19 --dry-run --Werror

# The commands are GCC's, and its library's stable_sort calls a function that Clang reports as deprecated.
tidy=(clang-tidy-19 -p build --quiet --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-deprecated-declarations)

# Files for a toolkit that is not installed were not built, so clang-tidy has no command for them.
matching cpp | while read -r file; do
    if grep -qF "\"$PWD/$file\"" build/compile_commands.json; then echo "$file"; fi
done | xargs -rd '\n' -n 1 -P "$(nproc)" "${tidy[@]}" 2>&1 |
    { grep -v 'warnings\? generated\.$' || true; }

if [ -n "$(matching py)" ]; then
    tools=build/python-tools
    [ -x $tools/bin/mypy ] || { /usr/bin/python3 -m venv $tools && $tools/bin/pip install --quiet ruff==0.14.0 mypy==1.18.2; }
    matching py | xargs -d '\n' $tools/bin/ruff check --quiet
    matching py | xargs -d '\n' $tools/bin/ruff format --quiet --diff
    matching py | xargs -d '\n' $tools/bin/mypy --no-error-summary
fi
