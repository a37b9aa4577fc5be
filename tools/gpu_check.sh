#!/usr/bin/env bash
# Checks Concord on a machine that has a GPU's driver and little else.
#
#     tools/gpu_check.sh pack                     here: builds the slim preset into build-slim/gpu-check
#     gpu-check/gpu_check.sh OUT [DEVICE...]      there: the suite, the device tests and the benchmarks
#
# Without a DEVICE it takes every OpenCL and CUDA device. Reports and figures go to the folder OUT.
# CONCORD_NO_PEERS=1 leaves out the networks' benchmarks, and the comparisons with NumPy, sasmodels and bumps.
# CONCORD_MODELS=a,b narrows the suite to those models. CONCORD_REPEATS=N times a curve or a fit N times, not 3.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
size_limit=$((40 << 20))
repeats=${CONCORD_REPEATS:-3}

pack() {
    cd "$here/.."
    # shellcheck source=tools/packages.sh
    source tools/packages.sh
    install_core_packages
    cmake --preset slim "$@" >/dev/null
    cmake --build --preset slim --target concord-cli device_tests
    local bundle=build-slim/gpu-check
    rm -rf "$bundle"
    mkdir "$bundle"
    cp build-slim/bin/concord-cli build-slim/tests/device_tests tools/gpu_check.sh "$bundle"
    cp --recursive --parents benchmarks resources/examples tests/data "$bundle"

    local size others
    size=$(stat --format=%s "$bundle/concord-cli")
    others=$(ldd "$bundle/concord-cli" | grep -Ev 'linux-vdso|ld-linux|lib(c|m|dl|pthread)\.so' || true)
    [ "$size" -lt "$size_limit" ] || { echo "concord-cli is over 40 MB" >&2 && exit 1; }
    [ -z "$others" ] || { echo "concord-cli needs more than the C library: $others" >&2 && exit 1; }
    echo "Copy $bundle to the GPU machine; its concord-cli is $((size >> 10)) kB"
}

# The value of the first NAME in the last run.json, or with a second argument, of the first after that name.
figure() {
    sed -n "/\"${2:-format}\"/,\$s/^ *\"$1\": \([-+.e0-9]*\),\{0,1\}$/\1/p" "$work/run.json" | head -n 1
}

compute() {
    "$here/concord-cli" "$1" "$2" --out "$work" --device "$device" --precision "$precision" "${@:3}" >/dev/null
}

time_study() {
    local times=()
    for _ in $(seq "$repeats"); do
        compute "$@" || return
        times+=("$(figure compute)")
    done
    printf '%s\n' "${times[@]}" | sort -g | awk -v name="$1 $(basename "$2" .toml)" \
        'NR == 1 { printf "%-32s%10.3f ms\n", name, 1000 * $1 }'
}

time_spot_check() {
    local points
    for points in 25 50 100 200 400 800 1600 3000; do
        compute run "$here/benchmarks/long-run.toml" \
            --set=datasets.a.parameters.radius_{polar,equatorial}_pd_n=$points || return
        awk "BEGIN { exit $(figure compute) < 1 }" && break
    done
    awk -v cost="$(figure seconds spot_check)" -v run="$(figure compute)" \
        'BEGIN { printf "the spot check took %.1f%% of a run of %.2f s\n", 100 * cost / run, run }'
}

benchmark() {
    local study status=0
    for precision in $precisions; do
        echo "$device, $precision precision: seconds.compute, the best of $repeats"
        for study in "$here"/benchmarks/{curves,threads}/*.toml; do time_study run "$study" || status=1; done
        for study in "$here"/resources/examples/{micelles,rods}.toml; do time_study fit "$study" || status=1; done
        time_spot_check || status=1
    done
    [ -z "${CONCORD_NO_PEERS:-}" ] || return $status
    for precision in $precisions; do
        echo "$device, $precision precision: networks"
        for study in "$here"/benchmarks/networks/*.toml; do time_study run "$study" || status=1; done
    done
    if python3 -c 'import numpy' 2>/dev/null; then
        python3 "$here/benchmarks/arrays.py" --cli "$here/concord-cli" --device "$device" --repeats 2 || status=1
        python3 "$here/benchmarks/layers.py" --cli "$here/concord-cli" --device "$device" --repeats 2 || status=1
    else
        echo "There is no NumPy here, so arrays and layers are not timed."
    fi
    if python3 -c 'import sasmodels, bumps' 2>/dev/null; then
        python3 "$here/benchmarks/compare.py" --cli "$here/concord-cli" --device "$device" --repeats 3 || status=1
    else
        echo "There is no sasmodels with bumps here, so there are no ratios to them."
    fi
    return $status
}

check() {
    local out=$1 failures=() devices=("${@:2}") name
    mkdir -p "$out"
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    export XDG_CACHE_HOME=$work/cache XDG_CONFIG_HOME=$work/config CONCORD_ROOT=$here
    "$here/concord-cli" devices | tee "$out/devices.txt"
    [ ${#devices[@]} -gt 0 ] || mapfile -t devices < <(grep -Eo '^(cuda|opencl):[0-9]+' "$out/devices.txt")
    [ ${#devices[@]} -gt 0 ] || { echo "There is no OpenCL or CUDA device" >&2 && exit 1; }

    for device in "${devices[@]}"; do
        name=$out/${device/:/-}
        precisions=$(grep -E "^$device(:0)? " "$out/devices.txt" | grep -Eo 'single(, double)?' | tr -d ,) ||
            { echo "There is no device $device" >&2 && exit 2; }
        "$here/concord-cli" verify --device "$device" --csv "$name.csv" --report "$name-report.txt" \
            ${CONCORD_MODELS:+--models "$CONCORD_MODELS"} ||
            failures+=("$device:suite")
        # Only the tests that take a device: the others would time the interpreter.
        CONCORD_TEST_DEVICES=$device "$here/device_tests" --gtest_brief=1 --gtest_filter='*/*' 2>&1 |
            tee "$name-figures.txt" || failures+=("$device:tests")
        benchmark | tee -a "$name-figures.txt" || failures+=("$device:benchmarks")
    done
    [ ${#failures[@]} -eq 0 ] || { echo "Failed: ${failures[*]}" >&2 && exit 1; }
    echo "All passed"
}

case "${1:-}" in
pack) pack "${@:2}" ;;
"" | -*) sed -n '2,9s/^# \{0,1\}//p' "$0" >&2 && exit 2 ;;
*) check "$@" ;;
esac
