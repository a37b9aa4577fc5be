#!/usr/bin/env bash
# Installs what is missing (on Debian or Ubuntu), builds, and then starts the application, runs the tests, or makes a
# Debian package in build/.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tools/packages.sh
source "$root/tools/packages.sh"

build() {
    install_build_packages
    (cd "$root" && cmake --preset default >/dev/null && cmake --build --preset default "$@")
}

case "${1:-}" in
start)
    shift
    build --target concord concord-cli
    if [ $# -eq 0 ]; then set -- --example micelles; fi
    exec "$root/build/bin/concord" "$@"
    ;;
test)
    shift
    build
    cd "$root"
    exec ctest --preset default --parallel "$(nproc)" "$@"
    ;;
package)
    install_packages dpkg-dev file
    build
    cd "$root/build"
    exec cpack
    ;;
*)
    echo "usage: $0 start [STUDY or DATA...] | test [ctest's options] | package" >&2
    exit 2
    ;;
esac
