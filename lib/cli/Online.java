package lib.cli;

/** Marks a command that is likely to call the API, so that TLS loads while its options are read. */
public interface Online {}
