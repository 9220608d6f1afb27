#!/bin/bash
# Lets the carrier's partners use the home address.
echo "share_address = yes" > privacy.conf
