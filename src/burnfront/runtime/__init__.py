"""How work runs: the kernel cache, threads and progress. Import the module you need."""
