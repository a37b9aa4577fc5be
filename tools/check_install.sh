#!/usr/bin/env bash
# Installs the build into an empty folder, moves that, and uses it there: the manual's commands and examples, the window,
# the library, MPI, the manual page and the completion.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake --install "$root/build" --prefix "$work/first" >/dev/null
prefix="$work/moved prefix"
mv "$work/first" "$prefix"
cd "$work"
export PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix
export XDG_CACHE_HOME=$work/cache XDG_CONFIG_HOME=$work/config XDG_DATA_HOME=$work/data
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
unset DISPLAY WAYLAND_DISPLAY

"$root/tools/run_manual.py" "$prefix/share/doc/concord"/{README.md,docs/*.md}

# The example was simulated with a radius of 62.
concord --example micelles --fit --export exported
grep -A 1 '"radius"' exported/results/fit.json | grep -Eq '"value": (61\.9|62\.0)'
cmake -S "$prefix/share/concord/library-example" -B example >/dev/null
cmake --build example >/dev/null
example/fit_example "$prefix/share/concord/examples/micelles.toml" | grep -E '^micelles.radius = (61\.9|62\.0)'

zcat "$prefix/share/man/man1/concord-cli.1.gz" | grep -c 'checkpoint\\-every' >/dev/null
# shellcheck source=resources/desktop/completion.bash
source "$prefix/share/bash-completion/completions/concord-cli"
COMP_WORDS=(concord-cli fit --met) COMP_CWORD=2
_concord concord-cli --met fit
[ "${COMPREPLY[*]}" = --method ]
echo "The installed copy works"
