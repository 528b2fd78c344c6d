from recoskq.cli import main

raise SystemExit(main())
