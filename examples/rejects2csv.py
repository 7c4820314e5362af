"""Prints the rows of reject files as CSV, with \\N for NULL, for mended2matrixone.json."""

import csv
import json
import sys

sys.stdout.reconfigure(encoding="utf-8", newline="")
out = csv.writer(sys.stdout, quoting=csv.QUOTE_ALL)
for path in sys.argv[1:]:
    with open(path, encoding="utf-8") as lines:
        for line in lines:
            out.writerow("\\N" if value is None else value for value in json.loads(line)["row"].values())
