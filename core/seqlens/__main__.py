from seqlens.cli import main

main()
