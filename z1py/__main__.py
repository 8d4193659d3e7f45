from z1py.cli.main import main

main()
