from khasi_chunker.cli import main

raise SystemExit(main())
