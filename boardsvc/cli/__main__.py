from boardsvc.cli.main import main

main()
