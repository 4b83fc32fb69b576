from mcpe_engine.cli import main

main()
