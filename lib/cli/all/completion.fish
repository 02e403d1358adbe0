# Prints what is on offer at a place, and fails for a place that does not exist.
function __pplx_offer
  switch $argv[1]
@CASES@
    case '*'; return 1
  end
end

function __pplx_words
  set -l place ''
  set -l given 0
  set -l option ''
  set -l previous ''
  set -l current (commandline -ct)
  set -l home $HOME/.pplx
  test -n "$PPLX_HOME"; and set home $PPLX_HOME
  for word in (commandline -opc)[2..-1]
    if test -n "$option"
      set option ''
    else if test "$word" = --
      return
    else if string match -q -- '-*' $word
      test "$word" != -; and __pplx_offer "$place:$word" >/dev/null; and set option $word
    else if test $given = 0; and __pplx_offer "$place/$word:0" >/dev/null
      set place $place/$word
    else
      set given 1
      set previous $word
    end
  end
  set -l prefix (string match -r -- '^--[^=]+=' "$current")
  if test -n "$prefix"
    set option (string trim -r -c = -- $prefix)
    set current (string replace -- $prefix '' $current)
  end
  set -l offer
  if test -n "$option"
    set offer (__pplx_offer "$place:$option")
  else if string match -q -- '-*' "$current"
    set offer (__pplx_offer "$place:-")
  else
    set offer (__pplx_offer "$place:$given:$previous"; or __pplx_offer "$place:$given")
  end
  for word in (string split -n ' ' -- "$offer")
    switch $word
      case :files
        __fish_complete_path "$current"
      case :ids
        echo last
        command ls -t $home/runs 2>/dev/null | string match -v 'batch_*' | string replace -rf '\.json$' '' | head -n 50
      case :plugins
        command ls $home/plugins 2>/dev/null | string replace -rf '\.java$' ''
      case '*'
        printf '%s\n' $word
    end
  end | string replace -r -- '^' "$prefix"
end

complete -c pplx -f -a '(__pplx_words)'
