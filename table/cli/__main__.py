from table.cli import main

main()
