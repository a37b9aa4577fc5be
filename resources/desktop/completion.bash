# shellcheck shell=bash
# Completion for concord and concord-cli. It asks the program, so it is never out of date.
_concord() {
    local program=$1 current=$2 previous=$3 words command=()
    [[ $program == *concord-cli && $COMP_CWORD -gt 1 ]] && command=("${COMP_WORDS[1]}")
    case $previous in
    --device) words="cpu reference opencl cuda auto" ;;
    --precision) words="single double" ;;
    --method) words="lm de mcmc" ;;
    --example) words=$("$program-cli" examples | sed -n 's/^\([a-z-]*\)  .*/\1/p') ;;
    models | --models) words=$("$program" models | awk 'NR > 1 { print $1 }') ;;
    *)
        if [[ $current == -* ]]; then
            words=$("$program" "${command[@]}" --help 2>/dev/null | grep -Eo -- '--[a-z][a-z-]*' | sort -u)
        elif [[ $program == *concord-cli && $COMP_CWORD -eq 1 ]]; then
            words=$("$program" --help | sed -n 's/^  \([a-z]\{1,\}\) .*/\1/p')
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _concord concord concord-cli
