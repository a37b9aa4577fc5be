#!/usr/bin/env bash
# sound_devices.sh [SEEDS [MODELS]]: shows that the suite accuses no sound device, and that kernels keep to their memory.
#
# The whole suite runs with each seed (20 unless given) on PoCL and on Mesa's Rusticl, for all models or those named.
# Oclgrind, which watches for races and bad accesses, then runs the quick one, all arrays, a network and layers: as a
# processor, and shaped as a GPU.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/packages.sh
source tools/packages.sh
install_packages mesa-opencl-icd oclgrind

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CONFIG_HOME=$work RUSTICL_ENABLE=llvmpipe

# The loader is shown one driver alone, so that it is opencl:0.
cli_on() {
    echo "$1" >"$work/driver.icd"
    OCL_ICD_VENDORS=$work build/bin/concord-cli "${@:2}" --device opencl >"$work/out" 2>&1 ||
        { cat "$work/out" && exit 1; }
}

verify_on() {
    cli_on "$1" verify "${@:2}"
    echo "$(grep -m 1 ' against ' "$work/out"): ${*:2}"
}

for seed in $(seq "${1:-20}"); do
    for driver in pocl rusticl; do
        verify_on "$(cat "/etc/OpenCL/vendors/$driver.icd")" --seed "$seed" ${2:+--models "$2"}
    done
done

export OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1 OCLGRIND_CHECK_API=1
oclgrind=$(dpkg --listfiles oclgrind | grep 'rt-icd\.so$')
export OPENCL_LAYERS=$PWD/build/tests/drivers/libfaulty_opencl.so
complaints='data race|Invalid (read|write)|divergence|OpenCL runtime error'
expect_silence() {
    if grep -Eq "$complaints" "$work/out"; then cat "$work/out" && exit 1; fi
}
# The suite's networks would take minutes there, so these are short. Nothing in the layers is active at first.
run_briefly() {
    cli_on "$oclgrind" run "$@" --out "$work/results" --precision single --no-spot-check
    expect_silence
}
for shape in "" "gpu 256"; do
    CONCORD_FAULT=$shape verify_on "$oclgrind" --quick --parts maths,known,random,sensitivity --timeout 600
    expect_silence
    CONCORD_FAULT=$shape verify_on "$oclgrind" --parts arrays --timeout 600
    expect_silence
    CONCORD_FAULT=$shape run_briefly tests/data/plastic.toml --set 'run.duration="0.5*ms"'
    CONCORD_FAULT=$shape run_briefly tests/data/layers.toml --set 'run.duration="4*ms"' \
        --set "layers.image.file='$PWD/resources/examples/drawn'"
done

# That silence counts only if Oclgrind does report items that run past the end of a launch, share a number, or skip a
# barrier.
expect_complaint() {
    (CONCORD_FAULT=$1 verify_on "$oclgrind" --quick --models sphere --parts "$2") >/dev/null || true
    grep -Eq "$complaints" "$work/out" || { echo "Oclgrind missed: $1" >&2 && exit 1; }
}
expect_complaint "rewrite return; ;" random
expect_complaint "rewrite get_global_id(0) get_local_id(0)" random
expect_complaint "gpu 256 barrier(CLK_LOCAL_MEM_FENCE)" arrays
echo "No false alarm, race or bad access"
