#!/bin/sh
# Run by `meson install`: tells the desktop of the new files. Meson's own gnome.post_install() would
# make these tools a need of every build, and a package's manager does this for itself.
set -eu
[ -z "${DESTDIR:-}" ] || exit 0
cd "$MESON_INSTALL_PREFIX"
cd "$1"

if command -v update-mime-database >/dev/null; then
  update-mime-database "$PWD/mime"
fi
if command -v update-desktop-database >/dev/null; then
  update-desktop-database --quiet applications
fi
# An icon cache that is older than its folder is not used.
touch icons/hicolor
