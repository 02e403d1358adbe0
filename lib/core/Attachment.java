package lib.core;

/** A file sent with a question. Text of any kind has the media type {@code text/plain}. */
@SuppressWarnings("ArrayRecordComponent") // Up to 50 MiB, so it is never copied or compared.
public record Attachment(String name, String mediaType, byte[] content) {}
