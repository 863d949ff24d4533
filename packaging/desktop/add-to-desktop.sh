#!/bin/sh
# Puts this folder's CoreWin-py in your applications menu, and has .red files open in it.
# With --remove, undoes that.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/corewin.desktop
icon=$data/icons/hicolor/scalable/apps/corewin.svg
type=$data/mime/packages/corewin-redcode.xml

if [ "${1:-}" = --remove ]; then
    rm -f "$entry" "$icon" "$type"
else
    install -D -m 644 "$here/corewin.svg" "$icon"
    install -D -m 644 "$here/corewin-redcode.xml" "$type"
    mkdir -p "$data/applications"
    # Escaped as the Desktop Entry Specification asks of a quoted argument.
    program=$(printf '%s' "$here/corewin" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    { grep -v '^Exec=' "$here/corewin.desktop"; printf 'Exec="%s" %%F\n' "$program"; } > "$entry"
fi
update-mime-database "$data/mime"
update-desktop-database "$data/applications"
