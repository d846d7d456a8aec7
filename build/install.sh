#!/usr/bin/env bash
# install.sh add|remove PREFIX [COMMAND]
# Puts the built program and its files under PREFIX, or removes them.
# COMMAND is what the desktop entry starts: by default the full path, since a launcher's PATH is short.
set -euo pipefail

prefix=${2/#\~/$HOME}
[[ $prefix = /* ]] || prefix=$PWD/$prefix
command=${3:-$prefix/bin/sidenote}
root=${DESTDIR:-}$prefix

print_desktop_entry() {
  cat build/linux/sidenote.desktop
  # The entry's format unescapes twice: once as a string, and once as a command line.
  # shellcheck disable=SC2016
  printf 'Exec="%s"\n' "$(sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g' <<<"$command")"
}

# add_file MODE PATH COMMAND… writes the output of COMMAND to PATH by an atomic rename,
# so that a running copy is unaffected.
add_file() {
  local mode=$1 path=$root/$2
  mkdir -p "${path%/*}"
  "${@:3}" >"$path.new"
  chmod "$mode" "$path.new"
  mv -f "$path.new" "$path"
}

remove_file() { rm -f "$root/$2"; }

umask 022
"$1_file" 755 bin/sidenote cat build/bin/sidenote
"$1_file" 644 share/doc/sidenote/NOTICES.txt cat build/bin/NOTICES.txt
"$1_file" 644 share/bash-completion/completions/sidenote build/bin/sidenote completion bash
"$1_file" 644 share/zsh/site-functions/_sidenote build/bin/sidenote completion zsh
"$1_file" 644 share/fish/vendor_completions.d/sidenote.fish build/bin/sidenote completion fish
if [ "$(uname)" = Linux ]; then
  "$1_file" 644 share/applications/sidenote.desktop print_desktop_entry
  "$1_file" 644 share/icons/hicolor/scalable/apps/sidenote.svg cat build/appicon.svg
  "$1_file" 644 share/doc/sidenote/apparmor-profile cat build/linux/apparmor-profile
fi
