from korean_parser.cli import main

raise SystemExit(main())
