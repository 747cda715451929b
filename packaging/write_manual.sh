#!/bin/sh
# write_manual.sh COMMAND: prints the manual page, from the command's own help.
set -eu
verbatim() { echo .nf; sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e 's/^/\\\&/'; echo .fi; }

cat <<END
.TH RETINO 1 "" "$("$1" --version)"
.SH NAME
retino \- find where the columns of a table lie, and draw its rows as images
.SH DESCRIPTION
END
"$1" --help-all | verbatim
for name in $("$1" --help-all | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
    echo ".SH \"RETINO $name\"" | tr '[:lower:]' '[:upper:]'
    "$1" "$name" --help-all | verbatim
done
