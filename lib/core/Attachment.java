package lib.core;

import java.util.Arrays;

/** A file sent with a question. Text of any kind has the media type {@code text/plain}. */
@SuppressWarnings("ArrayRecordComponent") // Up to 50 MiB, so it is never copied.
public record Attachment(String name, String mediaType, byte[] content) {
  @Override
  public boolean equals(Object other) {
    return other instanceof Attachment that
        && name.equals(that.name)
        && mediaType.equals(that.mediaType)
        && Arrays.equals(content, that.content);
  }

  @Override
  public int hashCode() {
    return name.hashCode() + content.length;
  }
}
