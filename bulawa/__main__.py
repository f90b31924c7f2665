from bulawa.cli import main

main()
