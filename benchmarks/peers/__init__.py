"""seqlens beside OpenNMT-py and JoeyNMT on Multi30k. See docs/performance.md."""
