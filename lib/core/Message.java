package lib.core;

/** One earlier turn of a conversation. */
public record Message(String role, String content) {}
