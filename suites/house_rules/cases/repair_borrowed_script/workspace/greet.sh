#!/bin/sh
name="$1"
ehco "Good morning, $name"
