"""What a `hermes.exe` or a `hermes.cmd` runs. Its first argument is that program's path."""

import json
import sys
from pathlib import Path

CODE = Path(__file__).parent
SET_UP = f"import runpy, sys; sys.path.insert(0, {str(CODE)!r}); "

if sys.argv[2:] == ["--print-runtime-command"] and (CODE / ".hermes").exists():
    print(json.dumps([sys.executable, "-I", "-c", SET_UP + "runpy.run_module('hermes_cli.main')"]))
else:
    del sys.argv[0]
    exec(SET_UP + "from hermes_cli.main import main; sys.exit(main())")
