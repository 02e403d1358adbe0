# Prints what is on offer at a place, and fails for a place that does not exist.
_pplx_offer() {
  case "$1" in
@CASES@
    *) return 1 ;;
  esac
}

# Takes the words after the program's name, up to the one being typed, and prints one offer a line.
# Only names made of safe characters are read from the disk.
_pplx_words() {
  local place='' given=0 option='' previous='' offer word home=${PPLX_HOME:-$HOME/.pplx}
  while [ $# -gt 1 ]; do
    if [ -n "$option" ]; then
      [ "$1" = '=' ] || option=''
    elif [ "$1" = -- ]; then
      return
    elif [ "${1#-}" != "$1" ]; then
      ! _pplx_offer "$place:$1" >/dev/null || [ "$1" = - ] || option=$1
    elif [ $given = 0 ] && _pplx_offer "$place/$1:0" >/dev/null; then
      place=$place/$1
    else
      given=1 previous=$1
    fi
    shift
  done
  if [ -n "$option" ]; then
    offer=$(_pplx_offer "$place:$option")
  elif [ "${1#-}" != "$1" ]; then
    offer=$(_pplx_offer "$place:-")
  else
    offer=$(_pplx_offer "$place:$given:$previous" || _pplx_offer "$place:$given")
  fi
  for word in $(printf '%s' "$offer"); do
    case $word in
      :ids) echo last; command ls -t "$home/runs" 2>/dev/null | sed -n '/^batch_/d; s/^\([[:alnum:]_.-]*\)\.json$/\1/p' | head -n 50 ;;
      :plugins) command ls "$home/plugins" 2>/dev/null | sed -n 's/^\([[:alnum:]_-]*\)\.java$/\1/p' ;;
      *) printf '%s\n' "$word" ;;
    esac
  done
}
