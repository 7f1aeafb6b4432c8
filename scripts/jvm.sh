# shellcheck shell=bash
# The JVM's options. docs/command-line.md gives the reasons for the two collectors.

# Prints Serial for work that runs flat out or sends no load, and Z for all that might wait.
collector_for() {
  local word plain=
  case ${1:-} in
    run | sweep) ;;
    '' | -* | try | fit | compare | reference | trend | report | init | import) echo Serial && return ;;
    *) echo Z && return ;;
  esac
  for word; do
    case $word in
      --rate | --rate=* | --pace | --pace=* | --think | --think=* | --class | --class=*) echo Z && return ;;
      -h | --help | http://* | https://*) plain=yes ;;
      *.java | *.yaml | *.yml)
        # A word that is there by chance costs only some throughput.
        if [ -f "$word" ] && grep -qwE 'rate|pace|think|until|sleep|java:|Plan' "$word"; then echo Z && return; fi
        [ ! -f "$word" ] || plain=yes
        ;;
    esac
  done
  if [ -n "$plain" ]; then echo Serial; else echo Z; fi
}

# Sets the array $jvm for a collector. A collector or heap size in the second argument replaces ours.
jvm_options() {
  jvm=(--add-opens java.base/java.lang=ALL-UNNAMED --enable-native-access=ALL-UNNAMED
    -Xlog:disable -XX:+DisplayVMOutputToStderr)
  ((JDK_VERSION < 23)) || jvm+=(--sun-misc-unsafe-memory-access=allow)
  ((JDK_VERSION < 25)) || jvm+=(-XX:+UseCompactObjectHeaders)
  [[ $2 != *-XX:+Use*GC* ]] || return 0
  local heap=(-Xms128m -Xmn64m)
  jvm+=("-XX:+Use$1GC")
  if [ "$1" = Z ]; then
    ((JDK_VERSION > 22)) || jvm+=(-XX:+ZGenerational)
    # Touching new memory is slow, so it is done before the run. The heap grows only if it must.
    jvm+=(-XX:+AlwaysPreTouch)
    heap=(-Xms512m -XX:SoftMaxHeapSize=512m)
  fi
  [[ $2 =~ -Xm[snx]|RAM|HeapSize ]] || jvm+=("${heap[@]}")
}
