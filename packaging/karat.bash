# Bash completion for karat. Commands and options come from its own `--help`.

_karat_commands() {
    "$1" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p'
}

_karat_options() {
    "$1" "$2" --help 2>/dev/null | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p'
}

# Bash splits words at "@", ":" and "=", all of which case ids and options have.
_karat_offer() {
    local word=$1 candidate
    local kept=${word%"${word##*[@:=]}"}
    [[ $kept == *@ ]] && kept=${kept%@}
    while IFS= read -r candidate; do
        [[ $candidate == "$word"* ]] && COMPREPLY+=("$(printf %q "${candidate#"$kept"}")")
    done
    return 0
}

_karat() {
    local program=${1/#\~/$HOME} previous=$3 command=run
    local line=${COMP_LINE:0:COMP_POINT}
    local word=${line##* }
    COMPREPLY=()
    if ((COMP_CWORD > 1)) && _karat_commands "$program" | grep -qxF -- "${COMP_WORDS[1]}"; then
        command=${COMP_WORDS[1]}
    fi
    if [[ $previous == --target ]]; then
        _karat_offer "$word" < <(printf '%s\n' spirv amdgpu nvptx sass cpu)
    elif [[ $previous == --device || ($previous == device && $word != [-./]*) ]]; then
        _karat_offer "$word" < <(printf '%s\n' offline vulkan-minimum webgpu h100)
    elif [[ $previous == --kind ]]; then
        _karat_offer "$word" < <(printf '%s\n' code lines interface debug ir log passes assembly artifact)
    elif [[ $previous == --shard ]]; then
        _karat_offer "$word" <<<auto
    elif [[ $word == -* ]]; then
        _karat_offer "$word" < <(_karat_options "$program" "$command"
            ((COMP_CWORD > 1)) || echo --version)
    elif ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then
        _karat_offer "$word" < <(_karat_commands "$program")
    elif [[ $previous != --* && $command =~ ^(run|update|review|list|show|blame)$ ]]; then
        # Fixtures first, and a fixture's cases once "@" is typed.
        if [[ $word == *@* ]]; then
            _karat_offer "$word" < <("$program" list 2>/dev/null)
        else
            _karat_offer "$word" < <("$program" list 2>/dev/null | sed 's/@[^@]*$//' | uniq)
        fi
    fi
}

# With nothing to offer, bash completes file names.
complete -o default -F _karat karat
