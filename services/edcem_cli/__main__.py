from edcem_cli.main import main

main()
