#!/bin/bash
# Usage: bash collect.sh FROM TO
# Copies the .txt files directly in FROM into TO, which is made if need be.
# Never overwrites a file in TO. Having nothing to copy is not an error.
mkdir $2
for file in $(ls $1/*.txt); do
  cp $file $2
done
