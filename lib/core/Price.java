package lib.core;

/**
 * What a paid request is expected to cost.
 *
 * @param kind requests of one kind cost about the same, such as those to one level and model
 * @param listed false where {@code usd} is a guess, and only an answer will tell the cost
 */
public record Price(String kind, double usd, boolean listed) {}
