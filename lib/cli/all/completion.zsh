
_pplx() {
  local -a before offer
  before=("${(@)words[2,CURRENT-1]}")
  if compset -P 1 '--*='; then
    before+=("${IPREFIX%=}")
  fi
  offer=(${(f)"$(_pplx_words "${before[@]}" "$PREFIX")"})
  if [[ $offer == :files ]]; then _files; else compadd -a offer; fi
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }
compdef _pplx pplx
