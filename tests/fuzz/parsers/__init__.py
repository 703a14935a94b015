"""Each parser alone, with no server, so that a fuzzer can try millions of inputs."""
