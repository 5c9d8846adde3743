from fastsum.cli.main import run

run()
