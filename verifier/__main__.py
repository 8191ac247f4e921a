from verifier.commands import main

main()
