"""Exports every table of a run in the folder given, which holds ridesim, and reads them back."""

import json
import math
import os
import subprocess
import sys
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

DRIVERS, DAYS = 400, 10  # enough for several row groups
TABLES = ["requests", "transitions", "shifts", "curve", "q", "heat", "zones"]


def ridesim(command: str) -> dict[str, Any]:
    done = subprocess.run(["./ridesim", *command.split(), "--json"], check=True, stdout=subprocess.PIPE)
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def check(what: str, got: float, want: float) -> None:
    if not math.isclose(got, want, rel_tol=1e-9):
        sys.exit(f"{what}: got {got}, want {want}")


def query(sql: str) -> float:
    return float(duckdb.sql(sql).fetchall()[0][0])


def export(name: str) -> pa.Table:
    """Returns pyarrow's reading of a table, once DuckDB has read the same from both formats."""
    only = "--driver 1" if name == "q" else ""
    for extension in ("csv", "parquet"):
        rows = ridesim(f"export run.ridelog --table {name} --out {name}.{extension} {only}")["rows"]
        check(f"DuckDB's rows of {name}.{extension}", query(f"select count(*) from '{name}.{extension}'"), rows)
    arrow = pq.read_table(f"{name}.parquet", page_checksum_verification=True)
    arrow.validate(full=True)
    check(f"pyarrow's rows of {name}", arrow.num_rows, rows)

    # CSV spells a probability with the digits of a 32-bit float.
    columns = "* replace (probability::float as probability)" if name == "transitions" else "*"
    for other in ("arrow", f"'{name}.csv'"):
        differing = f"select {columns} from '{name}.parquet' except all select {columns} from {other}"
        duckdb.register("arrow", arrow)
        check(f"rows of {name}.parquet that {other} lacks", query(f"select count(*) from ({differing})"), 0)
    return arrow


def main() -> None:
    os.chdir(sys.argv[1])
    ridesim(f"run --drivers {DRIVERS} --days {DAYS} --log run.ridelog")
    replay = ridesim("replay run.ridelog")
    tables = {name: export(name) for name in TABLES}

    check("requests", tables["requests"].num_rows, replay["requests"])
    check("transitions", tables["transitions"].num_rows, replay["transitions"])
    check("shifts", tables["shifts"].num_rows, DRIVERS * DAYS)
    check("pyarrow's served", tables["requests"].filter(pc.field("outcome") == "served").num_rows, replay["served"])
    check("DuckDB's served", query("select count(minutes) from 'requests.parquet'"), replay["served"])
    offers = "select count(*) from 'transitions.parquet' where (offers::double[][])[offer + 1][2] = to_index"
    check("offers taken", query(offers), query("select count(*) from 'transitions.parquet' where action = 'take'"))

    earnings = {"transitions": ("reward", "duration"), "shifts": ("net", "seconds"), "curve": ("net", "seconds")}
    for name, (net, seconds) in earnings.items():
        for point in replay["curve"]:
            day, want = point["day"], point["net_per_hour"] / 3600
            rows = tables[name].filter(pc.field("day") == day)
            check(f"pyarrow's {name} on day {day}", pc.sum(rows[net]).as_py() / pc.sum(rows[seconds]).as_py(), want)
            sql = f"select sum({net}) / sum({seconds}) from '{name}.parquet' where day = {day}"
            check(f"DuckDB's {name} on day {day}", query(sql), want)
    print(f"pyarrow {pa.__version__} and DuckDB {duckdb.__version__} read {len(TABLES)} tables, and agree with replay")


if __name__ == "__main__":
    main()
