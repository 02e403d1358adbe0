package lib.host;

/** Whether the standard streams are a terminal, and how large it is. */
public interface Terminal {
  /** Pipes everywhere. */
  Terminal NONE =
      new Terminal() {
        @Override
        public boolean isAttached(Stream stream) {
          return false;
        }
      };

  /** A standard stream. */
  enum Stream {
    IN(0),
    OUT(1),
    ERR(2);

    final int descriptor;

    Stream(int descriptor) {
      this.descriptor = descriptor;
    }
  }

  /** In character cells. */
  record Size(int columns, int rows) {}

  boolean isAttached(Stream stream);

  /** Whether the input is a pipe, or a file that nobody has begun to read. */
  default boolean hasUnreadInput() {
    return !isAttached(Stream.IN);
  }

  /** Whether output goes to another program, which may stop reading whenever it likes. */
  default boolean isPipedOut() {
    return false;
  }

  /** The size now, which changes when the window does. */
  default Size size() {
    return new Size(80, 24);
  }
}
