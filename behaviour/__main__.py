from behaviour.command_line import main

main()
