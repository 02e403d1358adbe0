package lib.core;

/** The source that marker {@code [index]} means. The title may be empty. */
public record Citation(int index, String title, String url) {}
