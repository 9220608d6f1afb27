#!/bin/bash
# Removes temporary render files.
. ./tidy.conf
for pattern in $PATTERNS; do
  find "$FOLDER" -type f -name "$pattern" -delete
done
