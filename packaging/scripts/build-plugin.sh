#!/usr/bin/env bash
# Builds one plugin for a clone's launcher, from the copy of the sources that the command was built from.
# The command calls it through the link lib/plugins/build when a run first needs the plugin. usage: build NAME
set -euo pipefail
lib=$(readlink -f "$(dirname "$0")/..")
root=$(readlink -f "$(dirname "$(readlink -f "$0")")/../..")
work=${root%/*}
. "$root/packaging/scripts/builds.sh"
PROOFLOAD_JAVA_HOME=$(readlink "$lib/../runtime")
export PROOFLOAD_JAVA_HOME

echo "proofload: building the plugin $1 (only on first use and after a change)..." >&2
for module in $(plugin_modules); do
  if [ "$(plugin_name "$module")" = "$1" ]; then
    build_modules "$module" >&2
    install_plugin_jars "$module" "$lib"
  fi
done
