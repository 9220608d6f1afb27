#!/bin/sh
export EXPORT_THREADS=8
export EXPORT_FORMAT=
EXPORT_QUALITY=40
# export EXPORT_FORMAT=avif
exporter --profile web --watermark=false
