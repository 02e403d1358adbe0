
_pplx() {
  local current=${COMP_WORDS[COMP_CWORD]} offer line
  # Bash makes the = of --option=value a word of its own.
  [ "$current" != = ] || current=''
  offer=$(_pplx_words "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$current")
  COMPREPLY=()
  if [ "$offer" = :files ]; then
    compopt -o filenames 2>/dev/null
    while IFS= read -r line; do COMPREPLY+=("$line"); done < <(compgen -f -- "$current")
  else
    COMPREPLY=($(compgen -W "$offer" -- "$current"))
  fi
}
complete -F _pplx pplx
