from recoskq.cli import run

raise SystemExit(run())
