# Bash completion for retino. Commands, options and choices come from its help.
_retino() {
    local typed=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words=""
    if ((COMP_CWORD == 1)); then
        words=$(retino --help-all | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
    elif [[ $typed == -* ]]; then
        words=$(retino "${COMP_WORDS[1]}" --help-all | sed -En 's/^  (-o, )?(--[a-z-]+).*/\2/p')
    elif [[ $before =~ ^--[a-z-]+$ ]]; then
        words=$(retino "${COMP_WORDS[1]}" --help-all |
            sed -En "s/^  $before ([a-z0-9-]+\|[a-z0-9|-]+).*/\1/p" | tr '|' ' ')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}
complete -o default -F _retino retino
