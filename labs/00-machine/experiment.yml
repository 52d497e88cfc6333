# What `halolab bench 00` runs. docs/bench.md lists the keys.
format: 1
instead: Its experiment is the program contexts.cu, and the lesson says how to run it.
