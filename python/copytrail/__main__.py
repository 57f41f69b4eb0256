from copytrail.cli import main

main()
