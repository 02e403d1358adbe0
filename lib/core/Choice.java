package lib.core;

/** A model or source on offer: what to type, what it is called, and a remark that may be empty. */
public record Choice(String id, String label, String detail) {}
