from newswinnow.cli import main

main()
