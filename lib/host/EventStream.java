package lib.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;
import lib.core.Failure;

/**
 * Splits server-sent events out of bytes that arrive in any pieces, with LF, CRLF or CR line ends.
 * Only {@code data} is kept: both of Perplexity's streams name the event inside its JSON.
 */
public final class EventStream {
  public static final int MAX_FRAME_BYTES = 32 << 20;
  private static final byte[] DATA = "data:".getBytes(UTF_8);
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

  private final Consumer<byte[]> onData;
  private ByteArrayOutputStream data = new ByteArrayOutputStream();
  private int column;
  private boolean isData = true;
  private boolean afterReturn;
  private long fed;
  private int markBytes;
  private long frameBytes;

  public EventStream(Consumer<byte[]> onData) {
    this.onData = onData;
  }

  public void feed(byte[] bytes, int length) {
    int i = 0;
    while (i < length) {
      byte b = bytes[i];
      int next = i + 1;
      if (b == '\r' || b == '\n') {
        if (b == '\r' || !afterReturn) {
          endLine();
        }
      } else if (column < DATA.length) {
        if (fed + i < BYTE_ORDER_MARK.length
            && markBytes == fed + i
            && b == BYTE_ORDER_MARK[markBytes]) {
          markBytes++;
        } else {
          isData &= b == DATA[column++];
          if (isData && column == DATA.length && data.size() > 0) {
            data.write('\n');
          }
        }
      } else if (column++ > DATA.length || b != ' ') {
        while (next < length && bytes[next] != '\n' && bytes[next] != '\r') {
          next++;
        }
        if (isData) {
          data.write(bytes, i, next - i);
        }
      }
      frameBytes += next - i;
      if (frameBytes > MAX_FRAME_BYTES) {
        throw tooLarge();
      }
      afterReturn = b == '\r';
      i = next;
    }
    fed += length;
  }

  /** Hands over a last event that no blank line followed. It may have been cut short. */
  public void end() {
    if (data.size() > 0) {
      byte[] frame = data.toByteArray();
      data = new ByteArrayOutputStream();
      onData.accept(frame);
    }
  }

  /** The refusal of a frame, or a whole reply, over the limit. */
  public static Failure tooLarge() {
    return Failure.failed("Perplexity sent a reply frame over 32 MiB.", "Ask for less at once.")
        .withFate(Failure.Fate.SPENT);
  }

  private void endLine() {
    if (column == 0) {
      frameBytes = 0;
      end();
    } else if (data.size() == 0) {
      frameBytes = 0;
    }
    column = 0;
    isData = true;
  }
}
